#' The posterior covariance in Walter's model
#'
#' The prior must be stated by `n0` alone, and on every coefficient. For a known `sigma` the
#' covariance is `nobs * sigma^2 * solve(crossprod(X)) / n1`, whatever the prior mean, where
#' `fit$n1` is `n0` plus the number of rows.
#'
#' @param fit A fit made by [impreg()].
#' @return A list of two matrices, `lower` and `upper`. Every prior's covariance is a multiple of
#'   one matrix, and these are the least and the greatest multiple.
#' @seealso [canonical()], and `plot(fit, "canonical")`.
#' @examples
#' fit <- impreg(mpg ~ 0 + wt + qsec, mtcars, list(wt = c(-6, -2), qsec = 1:2), n0 = 32, sigma = 3)
#' fit$n1
#' posterior_cov(fit)$upper
#' @export
posterior_cov <- function(fit) {
  names <- unlist(ask_fit(fit, "attribute", "names"))
  matrices <- lapply(ask_fit(fit, "posterior_covariances"), function(values) {
    matrix(import_values(values), length(names), dimnames = list(names, names))
  })
  stats::setNames(matrices, c("lower", "upper"))
}
