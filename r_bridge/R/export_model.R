# A model frame as the plain lists and vectors that impreg/r/exported.py reads.
# The rpy2 bridge runs this file too.
#
# A vector of length one reaches Python as a scalar, so every sequence here is a list.

# `frame` may still hold incomplete rows. `call` is that of lm() or impreg(), if there was one.
# `plain` and `columns` are for Python; the rest is what R needs to code new rows alike.
export_model <- function(frame, contrasts, call, most_columns) {
  terms <- attr(frame, "terms")
  if (!attr(terms, "response")) {
    refuse("The formula needs a response, as in y ~ x; got ", shown(stats::formula(terms)), ".")
  }
  check_no_bars(terms)
  values <- unclass(frame)
  is_predictor <- seq_along(values) > 1L & seq_along(values) < length(attr(terms, "variables"))
  text <- vapply(values, is.character, NA) & is_predictor
  values[text] <- lapply(values[text], factor)
  pattern <- term_pattern(terms, values)
  used <- unname(which(rowSums(pattern) > 0L))
  if (!length(used) && !attr(terms, "intercept")) {
    refuse("The formula has no coefficients. Add a term or the intercept, as in y ~ 1.")
  }
  labels <- rownames(pattern)[used]
  predvars <- as.list(attr(terms, "predvars"))[-1L]
  check_contrasts(contrasts, names(values))
  codings <- Map(factor_coding, values[used], names(values)[used], list(contrasts), most_columns)
  codings <- unname(codings)
  offsets <- c(predvars[attr(terms, "offset")], lean_call(call)$offset)
  kinds <- frame_kinds(frame)
  design <- list(
    response = one_line(terms[[2L]], backtick = TRUE),
    intercept = if (attr(terms, "intercept")) "(Intercept)",
    variables = unname(Map(describe_variable, values[used], labels, predvars[used], codings)),
    terms = describe_terms(pattern[used, , drop = FALSE])
  )
  plain <- list(
    design = design,
    recipe = list(
      variables = lapply(predvars[used], exact_text),
      offsets = lapply(unname(offsets), exact_text),
      kinds = export_kinds(kinds, c(predvars[used], offsets), frame)
    ),
    provenance = describe_call(terms, frame, call)
  )
  named <- function(part) {
    Filter(Negate(is.null), stats::setNames(lapply(codings, `[[`, part), names(values)[used]))
  }
  list(
    plain = plain, columns = export_columns(frame, values, used),
    xlevels = named("levels"), contrasts = named("contrasts"), used = names(values)[used],
    kinds = kinds
  )
}

# The terms' "factors" attribute as model.matrix() uses it: 2 gives a dummy for every level.
term_pattern <- function(terms, values) {
  pattern <- attr(terms, "factors")
  if (!length(pattern)) {
    return(matrix(0L, 0L, 0L))
  }
  alone <- pattern[1L, ] > 0L & colSums(pattern > 0L) == 1L
  if (any(alone)) {
    caution("The response appeared on the right-hand side and was dropped.")
    pattern <- pattern[, !alone, drop = FALSE]
  }
  coded <- vapply(values[seq_len(nrow(pattern))], is_coded, NA)
  pattern[pattern > 0L & !coded] <- 1L
  if (!attr(terms, "intercept")) {
    pattern[utils::head(which(pattern > 0L & coded & row(pattern) > 1L), 1L)] <- 2L
  }
  pattern
}

describe_terms <- function(pattern) {
  lapply(seq_len(ncol(pattern)), function(term) {
    parts <- lapply(unname(which(pattern[, term] > 0L)), function(variable) {
      list(variable = variable - 1L, full = pattern[[variable, term]] == 2L)
    })
    list(label = colnames(pattern)[term], parts = parts)
  })
}

describe_call <- function(terms, frame, call) {
  beside <- intersect(c("subset", "offset", "contrasts"), names(call))
  weights <- if (is.name(call$weights)) {
    as.character(call$weights)
  } else if (is.call(call$weights)) {
    shown(call$weights)
  } else {
    "an array"
  }
  list(
    producer = "r",
    formula = one_line(written_formula(call, terms)),
    weights = if (!is.null(stats::model.weights(frame))) weights,
    made_with = lapply(beside, function(name) paste(name, "=", shown(lean_call(call)[[name]]))),
    rows_missing = length(attr(frame, "na.action"))
  )
}

# The formula as it was written keeps its dot, which the terms have expanded.
written_formula <- function(call, terms) {
  literal <- is.call(call$formula) && identical(call$formula[[1L]], quote(`~`))
  if (literal) call$formula else stats::formula(terms)
}

export_columns <- function(frame, values, used) {
  variables <- seq_len(length(attr(attr(frame, "terms"), "variables")) - 1L)
  unused <- setdiff(variables, c(1L, used, attr(attr(frame, "terms"), "offset")))
  c(
    list(response = export_column(values[[1L]], names(values)[1L])),
    export_rows(values[used], stats::model.weights(frame), frame),
    if (length(unused)) list(excluded = !stats::complete.cases(frame[unused]))
  )
}

# Fitting and prediction both hand these over. The variables are named by their position.
export_rows <- function(variables, weights, frame) {
  offset <- refusing("An offset must hold numbers", stats::model.offset(frame))
  columns <- Map(export_values, variables, names(variables))
  c(
    stats::setNames(columns, seq_along(columns) - 1L),
    if (!is.null(weights)) list(weights = export_column(weights, "weights")),
    if (!is.null(offset)) list(offset = export_column(offset, "offset"))
  )
}

one_line <- function(expression, ...) {
  paste(trimws(deparse(expression, width.cutoff = 500L, ...)), collapse = " ")
}

# Seventeen digits bring every knot and scaling back exactly.
exact_text <- function(expression) {
  one_line(expression, backtick = TRUE, control = c("keepNA", "niceNames", "digits17"))
}
