#' @description
#' Start with [impreg()], or with `vignette("impreg")`.
#'
#' @section Python:
#' The computations are done by Python code that is part of this package, through reticulate. Run
#' [install_impreg()] once to give it a Python of its own. Nothing is installed unless you ask.
#' @keywords internal
"_PACKAGE"

#' @importFrom stats coef confint formula model.frame predict terms update vcov
NULL
