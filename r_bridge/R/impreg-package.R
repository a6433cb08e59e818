#' @description
#' Start with [impreg()], or with `vignette("impreg")`.
#'
#' @section Python:
#' The computations are done by the Python package of the same name and version, through reticulate.
#' Install it from impreg's source folder with `python3 -m pip install /path/to/checkout`. To choose
#' among several Pythons, set `RETICULATE_PYTHON` before R starts. Nothing is installed for you.
#' @keywords internal
"_PACKAGE"

#' @importFrom stats coef confint formula model.frame predict terms update vcov
NULL
