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
  model <- run_fixest(rows, grouping, tol^2)
  errors <- fixest::se(model, vcov = "iid", ssc = fixest::ssc())
  list(
    estimates = by_column(stats::coef(model) / scales[names(errors)], rows),
    errors = by_column(errors / scales[names(errors)], rows),
    sigma = sqrt(model$sigma2), rows = as.integer(stats::nobs(model)), against = "fixest"
  )
}

# fixest loses digits to columns such as a year and its square, so it is given orthonormal ones.
# This gives NULL if it finds no covariance.
fixest_errors <- function(rows, grouping, aliased) {
  rows$x <- rows$x[, !aliased, drop = FALSE]
  basis <- orthonormal_rows(rows)
  covariance <- fixest_covariance(basis$rows, grouping, repair = FALSE)
  if (is.null(covariance)) {
    return(NULL)
  }
  values <- eigen(covariance, symmetric = TRUE, only.values = TRUE)$values
  if (min(values) < -1e-10 * max(abs(values))) {
    # The repair depends on the columns, so fixest must make it on the model's own. It keeps the
    # digits of small variances only if the large ones come first.
    rows$x <- rows$x[, order(-rowSums(basis$change^2)), drop = FALSE]
    return(sqrt(diag(fixest_covariance(rows, grouping, repair = TRUE))))
  }
  variances <- rowSums((basis$change %*% covariance) * basis$change)
  stats::setNames(sqrt(pmax(variances, 0)), colnames(rows$x))
}

# The new columns are the old ones, centred if there are effects, times the matrix `change`.
orthonormal_rows <- function(rows) {
  x <- rows$x
  if (length(rows$effects)) x <- sweep(x, 2L, colSums(rows$weights * x) / sum(rows$weights))
  triangle <- qr.R(qr(sqrt(rows$weights / sum(rows$weights)) * x, tol = 0))
  change <- backsolve(triangle, diag(ncol(x)))
  rows$x[] <- x %*% change
  list(rows = rows, change = change)
}

# This gives NULL for leverages that fixest cannot find, or that it finds without the weights.
fixest_covariance <- function(rows, grouping, repair) {
  model <- run_fixest(rows, grouping, 1e-300)
  covariance <- function(vcov, adjusted = TRUE) {
    correction <- fixest::ssc(K.adj = adjusted)
    suppressWarnings(stats::vcov(model, vcov = vcov, ssc = correction, vcov_fix = repair))
  }
  kind <- grouping$vcov
  if (is.null(kind)) {
    clusters <- fixest_names(group_terms(grouping)[grouping$cluster], grouping)
    covariance(stats::reformulate(clusters))
  } else if (kind %in% c("HC0", "HC1")) {
    covariance("HC1", adjusted = kind == "HC1")
  } else if (length(rows$effects)) {
    tryCatch(covariance(kind), error = function(error) NULL)
  }
}

run_fixest <- function(rows, grouping, tolerance) {
  groups <- stats::setNames(rows$groups, gsub("[()]", "", names(rows$groups)))
  data <- data.frame(c(groups, as.data.frame(rows$x), list(y = rows$y)))
  effects <- paste(fixest_names(grouping$absorbed, grouping), collapse = " + ")
  formula <- stats::reformulate(c(if (!nzchar(effects)) "0", colnames(rows$x)), "y")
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
