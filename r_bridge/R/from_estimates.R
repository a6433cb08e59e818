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
#' @param link `"log"` or `"logit"` says that the estimates are logarithms of ratios.
#' @return An object of class `impreg`.
#' @seealso `impreg(model)` takes all three from a model.
#' @examples
#' from_estimates(c(dose = 1.8), cov = 0.7^2, nobs = 120, mean = list(dose = c(0, 1)), n0 = 30)
#' @export
from_estimates <- function(estimates, cov, mean = NULL, n0 = NULL, sd = NULL, source = NULL,
                           prior = NULL, nobs, df = NULL, vary = "separately", sigma = NULL,
                           link = NULL) {
  if (missing(estimates) || missing(cov) || missing(nobs)) {
    refuse("from_estimates() needs estimates, cov and nobs.")
  }
  prior <- chosen_prior(
    prior, list(mean = mean, n0 = n0, sd = sd, source = source, vary = if (!missing(vary)) vary)
  )
  call <- match.call()
  call[[1L]] <- quote(from_estimates)
  estimates <- as_mapping(estimates, "estimates", as_number, "c(x = 1.8)")
  answer <- ask_python(
    "from_estimates", estimates, covariance_of(cov, names(estimates)[!is.na(estimates)], "cov"),
    unclass(prior), as_sigma(sigma), as_number(nobs, "nobs"), as_optional(df, as_number, "df"),
    as_optional(link, as_text, "link")
  )
  new_fit(answer, call)
}
