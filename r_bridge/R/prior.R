#' State a set of priors
#'
#' [impreg()] takes `mean`, `n0`, `sd`, `vary`, `precision` and `source` directly. Make a prior an
#' object to reuse it, to name it as a scenario in [write_report()], or to take it from an earlier
#' study.
#'
#' The ranges bound each coefficient's prior *mean*, not the coefficient. Coefficients that are not
#' named get a flat prior. A name may also be a factor's term, for all its columns; a combination
#' such as `"a - b"`; or `"."`, for every coefficient but the intercept that no other name covers.
#'
#' @param mean A named list. Each element is a number or a range `c(lower, upper)`.
#' @param n0 The prior's strength, in observations like those in the data: a number or a range.
#'   Give exactly one of `n0` and `sd`.
#' @param sd A named list like `mean`, of prior standard deviations in the coefficients' own units.
#'   A range may end at `Inf`, which is a flat prior.
#' @param vary With `"separately"`, each sd takes any value in its own range. With `"together"`
#'   they run from all narrowest to all widest, so the ranges must share one ratio.
#' @param precision With `n0`: the precision of one prior observation, as a matrix in the order of
#'   `mean`. A matrix with names is matched by name.
#' @param source Where the prior comes from, as free text for the report.
#' @param study_weight The weight of an earlier study that gives the narrowest sds.
#'   `prior_from_interval()` sets it, and it changes no bound.
#' @param intervals An earlier study's confidence intervals: a named list of ranges, or a matrix
#'   such as [confint()] returns.
#' @param level The confidence level of `intervals`.
#' @param weight How far the earlier study is trusted, where 1 is fully: a number, or a range
#'   that may start at 0. One weight moves all the sds together. A list with a weight for each name
#'   in `intervals` moves each alone.
#' @param ratio Whether the intervals are of odds, hazard or rate ratios. The prior is then on their
#'   logarithms, which is the scale of the coefficients.
#' @return An `impreg_prior`: a list of the arguments of `impreg_prior()`. It prints as the call
#'   that makes it.
#' @examples
#' impreg_prior(mean = list(wt = c(-6, -2)), sd = list(wt = c(1, 2)))
#' impreg_prior(mean = list("a - b" = 0, . = 0), sd = list("a - b" = c(2, Inf), . = 10))
#' prior_from_interval(list(smoke = c(1.2, 3.1)), weight = c(0, 1), ratio = TRUE)
#'
#' earlier <- prior_from_interval(list(wt = c(-5.5, -1.5)), weight = c(0.25, 1))
#' impreg(mpg ~ wt + hp, mtcars, prior = earlier)
#' @export
impreg_prior <- function(mean, n0 = NULL, sd = NULL, precision = NULL, source = NULL,
                         vary = "separately", study_weight = NULL) {
  prior <- new_prior(if (!missing(mean)) mean, n0, sd, precision, source, vary, study_weight)
  ask_python("check_prior", unclass(prior))
  prior
}

#' @rdname impreg_prior
#' @export
prior_from_interval <- function(intervals, level = 0.95, weight = 1, source = NULL, ratio = FALSE) {
  if (!rlang::is_bool(ratio)) refuse("ratio must be TRUE or FALSE; got ", shown(ratio), ".")
  if (is.matrix(intervals)) intervals <- lapply(asplit(intervals, 1L), as.vector)
  # The ends of a row of confint() are named by their percentages.
  as_interval <- function(ends, argument) {
    as_range(if (all(endsWith(as.character(names(ends)), "%"))) unname(ends) else ends, argument)
  }
  import_prior(ask_python(
    "prior_from_interval",
    as_mapping(intervals, "intervals", as_interval, "list(x = c(1, 3))"),
    as_number(level, "level"), as_study_weight(weight), ratio,
    as_optional(source, as_text, "source")
  ))
}

as_study_weight <- function(weight) {
  if (!is.list(weight) && all(names(weight) %in% c("lower", "upper"))) {
    return(as_range(weight, "weight"))
  }
  as_mapping(weight, "weight", as_range, "list(x = c(0, 1))")
}

#' @export
print.impreg_prior <- function(x, ...) {
  print(as.call(c(quote(impreg_prior), stated_fields(x))))
  invisible(x)
}

prior_fields <- c("mean", "n0", "sd", "precision", "source", "vary", "study_weight")

# The fields that differ from their defaults.
stated_fields <- function(prior) {
  fields <- Filter(Negate(is.null), unclass(prior))
  if (identical(fields$vary, "separately")) fields$vary <- NULL
  fields
}

new_prior <- function(mean = NULL, n0 = NULL, sd = NULL, precision = NULL, source = NULL,
                      vary = NULL, study_weight = NULL) {
  mean <- as_mapping(mean, "mean", as_range, "list(x = c(1, 3))")
  structure(class = "impreg_prior", list(
    mean = mean,
    n0 = as_optional(n0, as_range, "n0"),
    sd = as_optional(sd, as_mapping, "sd", as_range, "list(x = c(1, 3))"),
    precision = as_optional(precision, as_square, "precision", names(mean)),
    source = as_optional(source, as_text, "source"),
    vary = if (is.null(vary)) "separately" else as_text(vary, "vary"),
    study_weight = as_optional(study_weight, as_number, "study_weight")
  ))
}

import_prior <- function(fields) {
  do.call(new_prior, fields)
}

# A prior may be an impreg_prior, or a plain list of the same fields.
as_prior <- function(prior, argument = "prior") {
  if (!is.list(prior) || is.null(names(prior)) || !all(names(prior) %in% prior_fields)) {
    refuse(argument, " must be made by impreg_prior(); got ", shown(prior), ".")
  }
  import_prior(unclass(prior))
}

# A prior is given whole, field by field, or not at all.
chosen_prior <- function(prior, fields) {
  fields <- Filter(Negate(is.null), fields)
  if (is.null(prior) && !length(fields)) {
    return(NULL)
  }
  if (is.null(prior) && inherits(fields$mean, "impreg_prior")) {
    prior <- fields$mean
    fields$mean <- NULL
  }
  if (is.null(prior)) {
    return(import_prior(fields))
  }
  if (length(fields)) {
    refuse("Give either prior or ", quoted(names(fields)), ", not both.")
  }
  as_prior(prior)
}
