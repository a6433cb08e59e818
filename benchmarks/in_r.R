# Warm calls from R. Prints one line a measurement: work, contender and median seconds.
suppressPackageStartupMessages({
  library(impreg)
  library(fixest)
  library(speedglm)
})
setFixest_nthreads(0)
setFixest_notes(FALSE)

median_time <- function(contender) {
  value <- contender()
  one_round <- function() {
    times <- numeric()
    while (sum(times) < 0.2) {
      start <- Sys.time()
      contender()
      times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
    }
    median(times)
  }
  list(seconds = min(one_round(), one_round()), value = value)
}

# Each contender returns the last of the first one's values, or NULL if it has none to compare.
race <- function(work, ...) {
  timed <- lapply(list(...), median_time)
  for (name in names(timed)) {
    found <- as.vector(timed[[name]]$value)
    expected <- as.vector(tail(timed[[1]]$value, length(found)))
    stopifnot(is.null(found) || isTRUE(all.equal(found, expected, tolerance = 1e-6)))
    cat(work, name, timed[[name]]$seconds, sep = "\t")
    cat("\n")
  }
}

numeric_table <- function(rows, columns) {
  set.seed(1)
  x <- matrix(rnorm(rows * columns), rows) + 0.5 * rnorm(rows)
  x <- sweep(x, 2, (seq_len(columns) - 1) %% 7, "+")
  colnames(x) <- paste0("x", seq_len(columns))
  data.frame(x, y = drop(x %*% ((seq_len(columns) - 1) %% 5 - 1.5)) + rnorm(rows))
}

model_of <- function(data, ...) reformulate(c(..., grep("^x", names(data), value = TRUE)), "y")
estimates <- function(result) as.data.frame(summary(result))$ls
two_means <- list(x1 = c(-2, -1), x2 = c(-1, 0))
bounded <- function(...) impreg(..., mean = two_means, n0 = c(10, 100))
by_sd <- function(...) impreg(..., mean = two_means, sd = list(x1 = c(0.1, 0.3), x2 = c(0.2, 0.6)))

against_all <- function(work, model, data, ...) {
  race(
    work,
    impreg = function() estimates(bounded(model, data)),
    `impreg by sd` = function() estimates(by_sd(model, data)),
    speedlm = function() coef(summary(speedlm(model, data)))[, 1],
    feols = function() coef(summary(feols(model, data, vcov = "iid"))),
    ...
  )
}
with_lm <- function(model, data) function() coef(summary(lm(model, data)))[, 1]

data <- numeric_table(1e6, 20)
model <- model_of(data)
against_all("R, 10⁶ × 20", model, data, lm = with_lm(model, data))

ours <- impreg(model, data, mean = list(x1 = 0), n0 = 0)
ranged <- bounded(model, data)
ranged_by_sd <- by_sd(model, data)
theirs <- lm(model, data)
stopifnot(all.equal(
  predict(ours, data, interval = "prediction")$ci_upper,
  unname(predict(theirs, data, interval = "prediction")[, "upr"])
))
predicting <- function(fit) {
  function() stopifnot(nrow(predict(fit, data, interval = "prediction")) == 1e6)
}
race(
  "R, predict 10⁶ × 20",
  impreg = predicting(ranged),
  `impreg by sd` = predicting(ranged_by_sd),
  predict.lm = predicting(theirs)
)
rm(theirs)

data$w <- runif(1e6, 0.5, 2)
race(
  "R, 10⁶ × 20, weights",
  impreg = function() estimates(impreg(model, data, list(x1 = 0), c(1, 9), weights = w)),
  feols = function() coef(summary(feols(model, data, weights = ~w, vcov = "iid")))
)
data[1:20] <- lapply(data[1:20], function(x) replace(x, runif(1e6) < 0.005, NA))
against_all("R, 10⁶ × 20, a tenth of rows missing", model, data)

data <- numeric_table(1e6, 10)
data$g <- factor(sprintf("g%02d", sample(50, 1e6, replace = TRUE)))
data$y <- data$y + sin(as.integer(data$g))
absorbing <- as.formula(paste(deparse1(model_of(data)), "| g"))
absorbed <- function() coef(summary(feols(absorbing, data, vcov = "iid")))
against_all("R, 10⁶ × (10 + 50 levels)", model_of(data, "g"), data, `feols absorbing` = absorbed)
data$g <- as.character(data$g)
race(
  "R, 10⁶ × (10 + 50 levels as text)",
  impreg = function() estimates(bounded(model_of(data, "g"), data)),
  `feols absorbing` = absorbed
)

data <- numeric_table(1e6, 5)
data$unit <- rep(seq_len(1e5), each = 10)
data$year <- rep(2001:2010, 1e5)
data$firm <- sample(1e4, 1e6, replace = TRUE)
data$x1 <- data$x1 + sin(data$unit)
data$y <- data$y + sin(data$unit) + cos(data$firm)
panel <- function(work, effects, vcov = NULL, cluster = NULL) {
  model <- as.formula(paste(deparse1(model_of(data)), effects))
  race(
    paste("panel, 10⁶ × 5,", work),
    impreg = function() {
      as.data.frame(summary(bounded(model, data, vcov = vcov, cluster = cluster)))$ls_se
    },
    feols = function() se(summary(feols(model, data, vcov = c(vcov, cluster)[[1]])))
  )
}
panel("100,000 units and 10 years, clustered", "| unit + year", cluster = ~unit)
panel("HC1", "", vcov = "HC1")
panel("100,000 units and 10,000 firms, clustered", "| unit + firm", cluster = ~unit)

data <- numeric_table(32, 3)
model <- model_of(data)
race(
  "R, 32 × 3",
  impreg = function() estimates(bounded(model, data)),
  lm = function() coef(lm(model, data)),
  `summary(lm)` = with_lm(model, data)
)

data <- numeric_table(5000, 500)
model <- model_of(data)
means <- setNames(rep(list(c(-1, 1)), 500), names(data)[1:500])
race(
  "R, 5,000 × 500, all bounded",
  impreg = function() estimates(impreg(model, data, mean = means, n0 = c(10, 100))),
  lm = function() coef(lm(model, data))
)
