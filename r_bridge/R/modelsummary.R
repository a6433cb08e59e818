# What the package modelsummary reads. It asks the packages parameters and performance.

# A range has no midpoint to stand for it, so the estimate and the sd are text, such as "1 to 2".
#' @exportS3Method parameters::model_parameters
model_parameters.impreg <- function(model, ci = 0.95, ...) { # nolint: object_name_linter.
  if (!is.null(list(...)$vcov)) refuse("vcov cannot change a fit. Give it to impreg().")
  if (is.null(ci)) ci <- 0.95
  columns <- ask_fit(model, "summary_cells", as_number(ci, "ci"))
  table <- list2DF(list(term = unlist(columns$term)))
  for (name in names(columns$plain)) {
    table[[name]] <- range_text(unlist(columns$plain[[name]]), unlist(columns$ratios[[name]]))
  }
  table
}

# modelsummary takes exp() of its columns, and scales the standard errors, so each knows its ratios.
range_text <- function(text, ratios = NULL) {
  structure(text, ratios = ratios, class = c("impreg_range", "character"))
}

#' @export
`[.impreg_range` <- function(x, i) {
  range_text(as.character(x)[i], attr(x, "ratios")[i])
}

#' @export
Math.impreg_range <- function(x, ...) {
  if (.Generic != "exp" || is.null(attr(x, "ratios"))) {
    refuse("exponentiate is for a model with a log or logit link, and this fit has neither.")
  }
  range_text(attr(x, "ratios"))
}

#' @export
`*.impreg_range` <- function(e1, e2) {
  exp(e2)
}

#' @exportS3Method performance::model_performance
model_performance.impreg <- function(model, ...) { # nolint: object_name_linter.
  list2DF(ask_fit(model, "summary_facts"))
}

# modelsummary prints this as the number of observations. nobs() may count a model's events.
#' @exportS3Method insight::n_obs
n_obs.impreg <- function(x, ...) { # nolint: object_name_linter.
  default_to(ask_fit(x, "summary_facts")$nobs, NA_real_)
}
