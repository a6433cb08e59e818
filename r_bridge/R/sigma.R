#' A prior on the error variance
#'
#' Give it as `sigma`. With `sd`, it is independent of the prior on the coefficients. With `n0`,
#' which must then be above zero, it gives the fully conjugate model. In both, conflict between
#' prior and data also inflates the error variance.
#'
#' @param shape,scale The inverse gamma's parameters. Both 0 is Jeffreys' prior.
#' @return An `impreg_inverse_gamma`: a list of `shape` and `scale`.
#' @examples
#' impreg(mpg ~ wt, mtcars, mean = list(wt = c(-6, -2)), n0 = 4, sigma = inverse_gamma(2, 10))
#' @export
inverse_gamma <- function(shape, scale) {
  structure(
    list(shape = as_number(shape, "shape"), scale = as_number(scale, "scale")),
    class = "impreg_inverse_gamma"
  )
}

as_sigma <- function(sigma) {
  if (inherits(sigma, "impreg_inverse_gamma")) {
    return(unclass(sigma))
  }
  if (is.null(sigma) || identical(unname(sigma), "residuals")) {
    return(sigma)
  }
  if (!is.numeric(sigma)) {
    refuse('sigma must be a number, "residuals" or inverse_gamma(); got ', shown(sigma), ".")
  }
  as_number(sigma, "sigma")
}

given_sigma <- function(fit) {
  sigma <- ask_fit(fit, "given_sigma")
  if (is.list(sigma)) inverse_gamma(sigma$shape, sigma$scale) else sigma
}
