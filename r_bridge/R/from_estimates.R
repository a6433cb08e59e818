#' Fit from estimates and their covariance
#'
#' A published table, or any fitted model, can stand in for the data. The estimates are treated as
#' normally distributed. `precision`, [inverse_gamma()] and prediction intervals need the error
#' standard deviation itself, and are refused. The prior may be left out, as in [impreg()].
#'
#' @param estimates A named vector.
#' @param cov Their covariance matrix. One with names is matched by name.
#' @inheritParams impreg
#' @param nobs The number of observations behind the estimates.
#' @param df The degrees of freedom of Student's t. The default is the normal.
#' @param sigma With `df` and `sd`, `"residuals"` keeps the prior from changing the errors' scale.
#' @return An object of class `impreg`.
#' @seealso `impreg(model, vcov = )` takes all three from a model.
#' @examples
#' from_estimates(c(dose = 1.8), cov = 0.7^2, nobs = 120, mean = list(dose = c(0, 1)), n0 = 30)
#' @export
from_estimates <- function(estimates, cov, mean = NULL, n0 = NULL, sd = NULL, source = NULL,
                           prior = NULL, nobs, df = NULL, vary = "separately", sigma = NULL) {
  if (missing(estimates) || missing(cov) || missing(nobs)) {
    refuse("from_estimates() needs estimates, cov and nobs.")
  }
  prior <- chosen_prior(
    prior, list(mean = mean, n0 = n0, sd = sd, source = source, vary = if (!missing(vary)) vary)
  )
  call <- match.call()
  call[[1L]] <- quote(from_estimates)
  fit_estimates(estimates, cov, "cov", nobs, df, prior, sigma, call)
}

fit_model_estimates <- function(model, vcov, df, prior, sigma, call) {
  if (is.language(model) || is.atomic(model)) {
    refuse("vcov goes with a fitted model, such as lm(y ~ x, data); got ", shown(model), ".")
  }
  refusing("Cannot take estimates from the model", {
    estimates <- fixed_estimates(model)
    rows <- stats::nobs(model)
    if (is.function(vcov)) vcov <- vcov(model)
  })
  if (!is.numeric(estimates) || is.matrix(estimates)) {
    refuse("coef() of the model is not a vector. Give its estimates to from_estimates().")
  }
  fit_estimates(estimates, vcov, "vcov", rows, df, prior, sigma, call, list(
    dependencies = if (anyNA(estimates) && inherits(model, "lm")) collinear_mixes(model),
    origin = model_origin(model)
  ))
}

# For a mixed model, coef() would give a table with a row for each group.
fixed_estimates <- function(model) {
  if (!inherits(model, c("merMod", "lme"))) {
    return(stats::coef(model))
  }
  # Whoever made such a model has nlme, so impreg need not depend on it.
  getExportedValue("nlme", "fixef")(model)
}

# This gives text such as "glm(low ~ smoke, binomial(logit))", which tells the coefficients' scale.
model_origin <- function(model) {
  formula <- tryCatch(one_line(stats::formula(model)), error = function(error) NULL)
  family <- if (inherits(model, "glm")) paste0(model$family$family, "(", model$family$link, ")")
  paste0(class(model)[[1L]], "(", toString(c(formula, family)), ")")
}

# Each aliased column as a mix of the others, so that Python can refuse a prior that involves one.
collinear_mixes <- function(model) {
  kept <- seq_len(model$rank)
  factor <- qr.R(model$qr)
  mixes <- backsolve(factor[kept, kept, drop = FALSE], factor[kept, -kept, drop = FALSE])
  lengths <- sqrt(colSums(factor^2))
  mixes * (abs(mixes) * lengths[kept] > 1e-7 * rep(lengths[-kept], each = model$rank))
}

fit_estimates <- function(estimates, cov, argument, nobs, df, prior, sigma, call, model = NULL) {
  estimates <- as_mapping(estimates, "estimates", as_number, "c(x = 1.8)")
  estimated <- names(estimates)[!is.na(estimates)]
  # A model's covariance may also cover aliased columns, cut points or a scale.
  if (all(estimated %in% intersect(rownames(cov), colnames(cov)))) {
    cov <- cov[estimated, estimated, drop = FALSE]
  }
  answer <- ask_python(
    "from_estimates", estimates, as_square(cov, argument, estimated), unclass(prior),
    as_sigma(sigma), as_number(nobs, "nobs"), as_optional(df, as_number, "df"), model
  )
  new_fit(answer, call)
}
