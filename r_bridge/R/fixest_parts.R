# The parts of fixest's models. model_parts.R says what parts are.

fixest_parts <- function(model, parts) {
  is_t <- identical(colnames(fixest::coeftable(model))[[3L]], "t value")
  parts$df <- if (is_t) fixest::degrees_freedom(model, "t") else Inf
  parts$about$name <- model$method
  parts$about$outcome <- one_line(model$fml[[2L]])
  kind <- attributes(fixest::se(model))
  kind <- default_to(kind$vcov_type, kind$type)
  if (!identical(kind, "IID")) parts$about[c("covariance", "is_robust")] <- list(kind, TRUE)
  parts$model_based_cov <- model$cov.iid
  type <- if (is.null(model$iv_endo_names)) "rhs" else "iv.rhs2"
  parts$columns <- attempt(stats::model.matrix(model, type = type, collin.rm = FALSE))
  parts$estimates <- model$coefficients[names(model$coefficients) != ".theta"]
  parts$estimates[model$collin.var] <- NA
  parts$nuisance <- function(columns) without_effects(columns, model)
  names <- names(parts$estimates)
  labels <- attr(stats::terms(model$fml), "term.labels")
  parts$terms <- stats::setNames(vapply(names, term_of, "", labels), names)
  if (!is.null(parts$about$family)) {
    return(fixest_glm_parts(model, parts))
  }
  if (isTRUE(model$is_sunab)) default_to(attempt(over_cohorts(model, parts)), parts) else parts
}

# coef() averages the cohorts of sunab() in each period, and vcov() does not. If these shares do not
# give its averages, this is an error, and the cohorts are kept apart.
over_cohorts <- function(model, parts) {
  averages <- stats::coef(model)
  names <- names(parts$estimates)
  sizes <- colSums(default_to(model$weights, 1) * abs(sign(parts$columns[, names])))
  shares <- t(sizes * outer(sub(":cohort::.*", "", names), names(averages), `==`))
  shares <- `dimnames<-`(shares / rowSums(shares), list(names(averages), names))
  stopifnot(all.equal(drop(shares %*% parts$estimates), averages))
  parts[c("estimates", "cov")] <- list(averages, shares %*% parts$cov[names, names] %*% t(shares))
  parts
}

without_effects <- function(columns, model, weights = rep(1, nrow(columns))) {
  if (is.null(model$fixef_id)) {
    return(columns)
  }
  groups <- model$fixef_id[default_to(model$fe.reorder, TRUE)]
  fixest::demean(
    columns, groups, model$slope_variables_reordered, model$slope_flag_reordered,
    weights = weights, tol = 1e-11, notes = FALSE
  )
}

# A model without effects stands in. Its columns have the effects taken out under the working
# weights, and its offset restores the fitted values, so it has the same peak and curvature.
fixest_glm_parts <- function(model, parts) {
  family <- model$family
  parts$is_poisson <- identical(if (is.list(family)) family$family else family, "poisson")
  means <- model$fitted.values
  if (is.null(means)) { # It was fitted with lean = TRUE, so only its errors can show separation.
    if (is.null(parts$columns)) {
      refuse("The model cannot be checked for separation. Fit it again without lean = TRUE.")
    }
    return(parts)
  }
  y <- default_to(model$y, round(means + model$residuals, 10L))
  weights <- default_to(model$weights, rep(1, length(y)))
  kept <- estimated_names(parts)
  if (!identical(nrow(parts$columns), length(y)) || !all(kept %in% colnames(parts$columns))) {
    if (min(means, if (parts$about$family == "binomial") 1 - means) < 1e-6) {
      refuse(
        "Some fitted values are extreme, as under separation, and the model's data cannot be ",
        "found to check. Fit it again with data.save = TRUE."
      )
    }
    parts <- with_outcome(parts, y, weights, NULL)
    return(parts[names(parts) != "holding"])
  }
  family <- refitted_family(parts$about$family, refitted_link(parts))
  means <- pmin(pmax(means, 1e-15), if (parts$about$family == "binomial") 1 - 1e-15 else Inf)
  predictor <- family$linkfun(means)
  working <- weights * family$mu.eta(predictor)^2 / family$variance(means)
  parts$refitted_columns <- without_effects(parts$columns[, kept, drop = FALSE], model, working)
  offset <- predictor - drop(parts$refitted_columns %*% parts$estimates[kept])
  with_outcome(parts, y, weights, offset)
}

# A factor's columns are named by its term and then a level, and those of i(g) as g::level.
term_of <- function(name, labels) {
  stems <- sub("^i[(]([^,()]+).*", "\\1::", labels)
  is_product <- grepl(":", gsub("::", "", name, fixed = TRUE), fixed = TRUE)
  fitting <- labels[startsWith(name, stems) & !is_product]
  if (length(fitting)) fitting[[which.max(nchar(fitting))]] else name
}
