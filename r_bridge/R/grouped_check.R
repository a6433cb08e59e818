# What R's own tools find for a model with absorbed effects or robust errors.
# The rpy2 bridge runs this file too.

# The rows times the square of the dummies, which lm() gets through in a few seconds.
most_dummy_work <- 2e9

# Least squares comes from lm() while the effects make few dummies, and otherwise from fixest.
# Robust errors come from sandwich or fixest, if the one that they need is installed.
export_grouped_check <- function(frame, contrasts, tol, grouping) {
  rows <- checked_rows(frame, contrasts, grouping)
  dummies <- sum(vapply(rows$effects, max, 0L) - 1L)
  model <- if (length(rows$y) * dummies^2 <= most_dummy_work) lm_with_dummies(rows, tol)
  if (is.null(model) && !is_installed("fixest")) {
    refuse(
      "The absorbed effects have too many levels for lm, so the cross-check needs the R package ",
      "fixest. Install it."
    )
  }
  check <- if (is.null(model)) fixest_check(rows, grouping, tol) else dummies_check(model, rows)
  if (!is.null(model) && !is.null(grouping$vcov) && is_installed("sandwich")) {
    errors <- sqrt(diag(sandwich::vcovHC(model, grouping$vcov)))
    if (grouping$vcov == "HC1") errors <- errors * df_correction(model, rows)
    check[c("robust_errors", "robust_against")] <- list(by_column(errors, rows), "sandwich")
  } else if (length(c(grouping$vcov, grouping$cluster)) && is_installed("fixest")) {
    errors <- fixest_errors(rows, grouping, aliased = is.nan(unlist(check$estimates)))
    if (!is.null(errors)) {
      check[c("robust_errors", "robust_against")] <- list(by_column(errors, rows), "fixest")
    }
  }
  lengths <- if (length(rows$effects)) sqrt(colSums(rows$weights * cbind(rows$x, rows$y)^2))
  check$lengths <- as.list(unname(lengths))
  c(check, list(version = r_version(), names = as.list(rows$names)))
}

is_installed <- function(package) {
  requireNamespace(package, quietly = TRUE)
}

# The design, response, weights and groups of the rows that count.
checked_rows <- function(frame, contrasts, grouping) {
  frame <- stats::na.omit(frame)
  x <- stats::model.matrix(attr(frame, "terms"), frame, if (length(contrasts)) contrasts)
  if (length(grouping$absorbed)) x <- x[, attr(x, "assign") > 0L, drop = FALSE]
  y <- as.double(stats::model.response(frame))
  if (!is.null(stats::model.offset(frame))) y <- y - stats::model.offset(frame)
  weights <- stats::model.weights(frame)
  if (is.null(weights)) weights <- rep(1, length(y))
  effects <- lapply(grouping$absorbed, function(term) {
    numbered(frame[group_columns(term, grouping)])
  })
  kept <- which(weights > 0)
  repeat {
    is_alone <- FALSE
    for (codes in effects) is_alone <- is_alone | tabulate(codes[kept])[codes[kept]] == 1L
    if (!any(is_alone)) break
    kept <- kept[!is_alone]
  }
  names <- colnames(x)
  dimnames(x) <- list(NULL, paste0("x", seq_along(names)))
  groups <- frame[group_columns(group_variables(grouping), grouping)]
  list(
    x = x[kept, , drop = FALSE], y = y[kept], weights = as.double(weights[kept]), names = names,
    effects = lapply(effects, function(codes) numbered(list(codes[kept]))),
    groups = lapply(groups, function(values) numbered(list(values))[kept])
  )
}

# Rows get one number if they agree in all the columns.
numbered <- function(columns) {
  codes <- 1
  for (values in columns) {
    combined <- (codes - 1) * length(values) + match(values, unique(values))
    codes <- match(combined, unique(combined))
  }
  codes
}

by_column <- function(values, rows) {
  values <- unname(values[colnames(rows$x)])
  as.list(replace(values, is.na(values), NaN))
}

lm_with_dummies <- function(rows, tol) {
  effects <- lapply(Filter(function(codes) max(codes) > 1L, rows$effects), factor)
  names(effects) <- sprintf("effect%d", seq_along(effects))
  formula <- stats::reformulate(c(names(effects), colnames(rows$x)), "y", length(rows$effects) > 0L)
  data <- c(effects, as.data.frame(rows$x), list(y = rows$y))
  do.call(stats::lm, list(formula, quote(data), weights = rows$weights, tol = tol))
}

# lm() counts the effects' true rank, where impreg and fixest allow each one redundant level.
df_correction <- function(model, rows) {
  levels <- vapply(rows$effects, max, 0L)
  used <- sum(!is.na(stats::coef(model)[colnames(rows$x)]), levels - 1L, length(levels) > 0L)
  sqrt(model$df.residual / max(length(rows$y) - used, 0))
}

dummies_check <- function(model, rows) {
  summary <- suppressWarnings(stats::summary.lm(model))
  errors <- summary$coefficients[, "Std. Error"]
  names(errors) <- rownames(summary$coefficients)
  correction <- df_correction(model, rows)
  list(
    estimates = by_column(stats::coef(model), rows), errors = by_column(errors * correction, rows),
    sigma = summary$sigma * correction, rows = length(rows$y), against = "lm"
  )
}

fixest_check <- function(rows, grouping, tol) {
  # fixest's tolerance for collinear columns depends on their units.
  scales <- pmax(sqrt(colSums(rows$weights * rows$x^2)), 1e-300)
  rows$x <- sweep(rows$x, 2L, scales, "/")
  model <- run_fixest(rows, grouping, colnames(rows$x), tol^2)
  errors <- fixest::se(model, vcov = "iid", ssc = fixest::ssc())
  list(
    estimates = by_column(stats::coef(model) / scales[names(errors)], rows),
    errors = by_column(errors / scales[names(errors)], rows),
    sigma = sqrt(model$sigma2), rows = as.integer(stats::nobs(model)), against = "fixest"
  )
}

# This gives NULL for leverages that fixest cannot find, or that it finds without the weights.
fixest_errors <- function(rows, grouping, aliased) {
  model <- run_fixest(rows, grouping, colnames(rows$x)[!aliased], 1e-300)
  vcov <- grouping$vcov
  if (any(vcov %in% c("HC2", "HC3"))) {
    errors <- function() suppressWarnings(fixest::se(model, vcov = vcov))
    return(if (length(rows$effects)) tryCatch(errors(), error = function(error) NULL))
  }
  if (is.null(vcov)) {
    vcov <- stats::reformulate(fixest_names(group_terms(grouping)[grouping$cluster], grouping))
  }
  adjusted <- fixest::ssc(K.adj = !identical(vcov, "HC0"))
  if (identical(vcov, "HC0")) vcov <- "HC1"
  suppressWarnings(fixest::se(model, vcov = vcov, ssc = adjusted))
}

run_fixest <- function(rows, grouping, columns, tolerance) {
  groups <- stats::setNames(rows$groups, gsub("[()]", "", names(rows$groups)))
  data <- data.frame(c(groups, as.data.frame(rows$x), list(y = rows$y)))
  effects <- paste(fixest_names(grouping$absorbed, grouping), collapse = " + ")
  formula <- stats::reformulate(c(if (!nzchar(effects)) "0", columns), "y")
  fixest::feols(
    with_bar(formula, if (nzchar(effects)) str2lang(effects)), data,
    weights = rows$weights, vcov = "iid", fixef.tol = 1e-11, fixef.iter = 1e5, notes = FALSE,
    collin.tol = max(tolerance, 1e-300), data.save = TRUE
  )
}

fixest_names <- function(terms, grouping) {
  vapply(terms, function(term) {
    paste(gsub("[()]", "", group_columns(term, grouping)), collapse = "^")
  }, "")
}
