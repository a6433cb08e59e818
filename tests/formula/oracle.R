# For each case: lm's model matrix, and the rows that its predictions would use.
library(splines)
invisible(icuSetCollate(locale = "en_US"))

read_table <- function(columns) {
  data <- data.frame(columns, check.names = FALSE)
  data$day <- as.Date(data$day)
  data$f <- factor(data$f, c("unused", "t", "s", "r"))
  data$o <- ordered(data$o, c("lo", "no", "mid", "hi"))
  data
}

as_text <- function(expression) {
  deparse1(expression, backtick = TRUE, control = c("keepInteger", "niceNames", "digits17"))
}

new_rows <- function(fit, data) {
  terms <- delete.response(terms(fit))
  frame <- model.frame(terms, data, na.action = na.pass, xlev = fit$xlevels)
  model.matrix(terms, frame, contrasts.arg = fit$contrasts)
}

answer <- function(case) {
  data <- read_table(case$data)
  fit <- if (case$weighted) lm(case$formula, data, weights = w) else lm(case$formula, data)
  terms <- terms(fit)
  predvars <- lapply(as.list(attr(terms, "predvars"))[-1], as_text)
  list(
    names = I(names(coef(fit))),
    rows = I(as.integer(rownames(fit$model)) - 1L),
    matrix = model.matrix(fit),
    response = I(as.numeric(model.response(fit$model))),
    offset = I(as.numeric(model.offset(fit$model))),
    predvars = setNames(predvars, rownames(attr(terms, "factors"))),
    new = tryCatch(new_rows(fit, read_table(case$new)), error = function(error) NULL)
  )
}

attempt <- function(case) {
  tryCatch(suppressWarnings(answer(case)), error = function(e) list(error = conditionMessage(e)))
}

cases <- jsonlite::fromJSON(commandArgs(TRUE), simplifyDataFrame = FALSE)
cat(jsonlite::toJSON(lapply(cases, attempt), digits = I(17), auto_unbox = TRUE, na = "null"))
