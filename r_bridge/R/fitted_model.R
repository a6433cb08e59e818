# Fitting from a model that is not least squares, or that comes with another covariance.

fit_other_model <- function(model, vcov, df, nobs, prior, sigma, call) {
  if (is.language(model) || is.atomic(model)) {
    refuse("vcov goes with a fitted model, such as lm(y ~ x, data); got ", shown(model), ".")
  }
  parts <- refusing("Cannot take estimates from the model", model_parts(model))
  if (!is.numeric(parts$estimates) || is.matrix(parts$estimates)) {
    refuse("coef() of the model is not a vector. Give its estimates to from_estimates().")
  }
  check_finite_estimates(parts)
  if (is.function(vcov)) vcov <- refusing("Cannot take estimates from the model", vcov(model))
  if (!is.null(vcov)) parts <- with_given_covariance(parts, vcov)
  if (!is.null(df)) parts$df <- as_number(df, "df")
  if (!is.null(nobs)) parts$nobs <- nobs
  if (is.null(parts$cov)) refuse("The model gives no covariance. Give one as vcov.")
  if (is.null(parts$nobs)) refuse("The model does not count its observations. Give nobs.")
  answer <- ask_python("from_model", export_parts(parts), unclass(prior), as_sigma(sigma))
  new_fit(answer, call, list(unpredicted = unpredicted_part(model)))
}

# Names what the model adds to its predictions beside its coefficients, if there is anything.
unpredicted_part <- function(model) {
  if (inherits(model, "mira")) model <- model$analyses[[1L]]
  offset <- attempt(if (inherits(model, "merMod")) lme4::getME(model, "offset") else model$offset)
  if (any(offset != 0) || length(attr(attempt(stats::terms(model)), "offset"))) {
    "an offset"
  } else if (inherits(model, "fixest") && length(model$fixef_vars)) {
    "absorbed effects"
  }
}

estimated_names <- function(parts) {
  names(parts$estimates)[!is.na(parts$estimates)]
}

# A model's covariance may also cover aliased columns, cut points or a scale.
covariance_of <- function(cov, estimated, argument) {
  if (isS4(cov)) cov <- as.matrix(cov)
  if (all(estimated %in% intersect(rownames(cov), colnames(cov)))) {
    cov <- cov[estimated, estimated, drop = FALSE]
  }
  as_square(cov, argument, estimated)
}

with_given_covariance <- function(parts, vcov) {
  given <- covariance_of(vcov, estimated_names(parts), "vcov")
  own <- attempt(covariance_of(parts$cov, estimated_names(parts), "vcov"))
  is_own <- identical(dim(own), dim(given)) && isTRUE(all(abs(given - own) <= 1e-8 * abs(own)))
  if (!is_own) {
    parts$about$covariance <- "given by the user"
    parts$refits_are_own <- FALSE
  }
  parts$cov <- given
  parts$df <- covariance_df(vcov, parts$df)
  parts
}

# fixest's covariances carry their own df, which for a clustered one counts the clusters.
covariance_df <- function(vcov, model_df) {
  if (any(is.finite(model_df))) default_to(attr(vcov, "df.t"), model_df) else model_df
}

# Where a model cannot be refitted, separation shows as a standard error too large to be meant.
check_finite_estimates <- function(parts) {
  if (!is.null(parts$holding) || !isTRUE(parts$about$link %in% unlist(profiled_links))) {
    return(invisible())
  }
  names <- intersect(estimated_names(parts), colnames(parts$columns))
  names <- setdiff(intersect(names, rownames(parts$cov)), "(Intercept)")
  # This is each error in units of the linear predictor, for the part of its column that is its own.
  reach <- attempt({
    spreads <- 1 / diag(solve(stats::cov(parts$columns[, names, drop = FALSE])))
    sqrt(diag(parts$cov)[names] * spreads)
  })
  if (any(reach > 15, na.rm = TRUE)) {
    refuse(
      "The data give ", quoted(names[which(reach > 15)]), " no finite estimate (separation), so ",
      "the normal approximation that this model needs would be wrong. Fit a plain logistic, ",
      "Poisson or Cox model, and put a prior by sd on one coefficient."
    )
  }
}

# impreg/r/fitted_models.py reads this list.
export_parts <- function(parts) {
  names <- names(parts$estimates)
  estimated <- estimated_names(parts)
  df <- unname(as.double(parts$df))
  df[is.na(df)] <- Inf
  terms <- unname(parts$terms[names])
  exported <- list(
    estimates = as_mapping(parts$estimates, "estimates", as_number, "c(x = 1.8)"),
    cov = covariance_of(parts$cov, estimated, "vcov"), nobs = as_number(parts$nobs, "nobs"),
    df = if (length(df)) min(df), about = Filter(Negate(is.null), parts$about),
    coefficient_df = if (length(unique(df)) > 1L && length(df) == length(estimated)) df,
    terms = if (length(terms)) as.list(ifelse(is.na(terms), names, terms)),
    levels = lapply(parts$levels, as.list), refits_are_own = isTRUE(parts$refits_are_own)
  )
  has_columns <- all(names %in% colnames(parts$columns))
  if (!has_columns && (anyNA(parts$estimates) || exported$refits_are_own)) {
    refuse("R could not rebuild the model's columns. Fit it again where its data can be found.")
  }
  if (has_columns && !is.null(parts$holding)) {
    exported$columns <- parts$columns[, estimated, drop = FALSE]
    exported$holding <- parts$holding
  }
  if (anyNA(parts$estimates)) {
    columns <- default_to(parts$nuisance, identity)(parts$columns[, names, drop = FALSE])
    # What is left of a column that the nuisance takes up is rounding, and depends on nothing.
    columns[, colSums(columns^2) < 1e-14 * colSums(parts$columns[, names, drop = FALSE]^2)] <- 0
    exported$kept_columns <- columns[, estimated, drop = FALSE]
    exported$dropped_columns <- columns[, setdiff(names, estimated), drop = FALSE]
  }
  exported
}
