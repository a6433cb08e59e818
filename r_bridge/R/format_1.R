# Fits saved in format 1, whose sds always moved together and whose sigma came from the residuals.
# Their prior and call do not say so. readRDS() has no hook, so both are completed as they are read.

#' @export
`$.impreg` <- function(x, name) {
  if (is_outdated(x, name)) upgraded_field(x, name) else NextMethod()
}

#' @export
`[[.impreg` <- function(x, i, ...) {
  if (is_outdated(x, i)) upgraded_field(x, i) else NextMethod()
}

is_outdated <- function(fit, name) {
  identical(.subset2(fit, "format"), 1L) && rlang::is_string(name, c("prior", "call"))
}

# Python has upgraded the fit's JSON, so it knows both settings.
upgraded_field <- function(fit, name) {
  prior <- import_prior(ask_fit(fit, "prior_of"))
  if (name == "prior") prior else call_with_prior(.subset2(fit, "call"), prior, given_sigma(fit))
}
