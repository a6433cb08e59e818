# Fitting from a model that is not least squares, or that comes with another covariance.

fit_other_model <- function(model, vcov, df, nobs, prior, sigma, call) {
  if (is.language(model) || is.atomic(model)) {
    refuse("vcov goes with a fitted model, such as lm(y ~ x, data); got ", shown(model), ".")
  }
  parts <- refusing("Cannot take estimates from the model", model_parts(model))
  if (!is.numeric(parts$estimates) || is.matrix(parts$estimates)) {
    refuse("coef() of the model is not a vector. Give its estimates to from_estimates().")
  }
  if (is.function(vcov)) vcov <- refusing("Cannot take estimates from the model", vcov(model))
  if (!is.null(vcov)) parts <- with_given_covariance(parts, vcov)
  if (!is.null(df)) parts$df <- as_number(df, "df")
  if (!is.null(nobs)) parts$nobs <- nobs
  if (is.null(parts$cov)) refuse("The model gives no covariance. Give one as vcov.")
  if (is.null(parts$nobs)) refuse("The model does not count its observations. Give nobs.")
  answer <- ask_python("from_model", export_parts(parts), unclass(prior), as_sigma(sigma))
  new_fit(answer, call)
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
  parts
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
