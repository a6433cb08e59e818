#' State a set of priors
#'
#' [impreg()] takes `mean`, `n0`, `sd`, `precision` and `source` directly. Make a prior an object to
#' reuse it, to name it as a scenario in [write_report()], or to take it from an earlier study.
#'
#' The ranges bound each coefficient's prior *mean*, not the coefficient. Coefficients that are not
#' named get a flat prior. A name may also be a factor's term, for all its columns.
#'
#' @param mean A named list. Each element is a number or a range `c(lower, upper)`.
#' @param n0 The prior's strength, in observations like those in the data: a number or a range.
#'   Give exactly one of `n0` and `sd`.
#' @param sd A named list like `mean`, of prior standard deviations in the coefficients' own units.
#'   Ranges must share one ratio of upper to lower.
#' @param precision With `n0`: the precision of one prior observation, as a matrix in the order of
#'   `mean`. A matrix with names is matched by name.
#' @param source Where the prior comes from, as free text for the report.
#' @param intervals An earlier study's confidence intervals: a named list of ranges, or a matrix
#'   such as [confint()] returns.
#' @param level The confidence level of `intervals`.
#' @param weight How far the earlier study is trusted, where 1 is fully: a number or a range.
#' @return An `impreg_prior`: a list of `mean`, `n0`, `sd`, `precision` and `source`.
#' @examples
#' impreg_prior(mean = list(wt = c(-6, -2)), sd = list(wt = c(1, 2)))
#'
#' earlier <- prior_from_interval(list(wt = c(-5.5, -1.5)), weight = c(0.25, 1))
#' impreg(mpg ~ wt + hp, mtcars, prior = earlier)
#' @export
impreg_prior <- function(mean, n0 = NULL, sd = NULL, precision = NULL, source = NULL) {
  prior <- new_prior(if (!missing(mean)) mean, n0, sd, precision, source)
  ask_python("check_prior", unclass(prior))
  prior
}

#' @rdname impreg_prior
#' @export
prior_from_interval <- function(intervals, level = 0.95, weight = 1, source = NULL) {
  if (is.matrix(intervals)) intervals <- lapply(asplit(intervals, 1L), as.vector)
  # The ends of a row of confint() are named by their percentages.
  as_interval <- function(ends, argument) {
    as_range(if (all(endsWith(as.character(names(ends)), "%"))) unname(ends) else ends, argument)
  }
  import_prior(ask_python(
    "prior_from_interval",
    as_mapping(intervals, "intervals", as_interval, "list(x = c(1, 3))"),
    as_number(level, "level"), as_range(weight, "weight"), as_optional(source, as_text, "source")
  ))
}

#' @export
print.impreg_prior <- function(x, ...) {
  print(as.call(c(quote(impreg_prior), Filter(Negate(is.null), unclass(x)))))
  invisible(x)
}

prior_fields <- c("mean", "n0", "sd", "precision", "source")

new_prior <- function(mean = NULL, n0 = NULL, sd = NULL, precision = NULL, source = NULL) {
  mean <- as_mapping(mean, "mean", as_range, "list(x = c(1, 3))")
  structure(class = "impreg_prior", list(
    mean = mean,
    n0 = as_optional(n0, as_range, "n0"),
    sd = as_optional(sd, as_mapping, "sd", as_range, "list(x = c(1, 3))"),
    precision = as_optional(precision, as_square, "precision", names(mean)),
    source = as_optional(source, as_text, "source")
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

# A prior is given whole, or field by field.
chosen_prior <- function(prior, fields) {
  fields <- Filter(Negate(is.null), fields)
  if (is.null(prior) && !length(fields)) {
    refuse("State a prior, such as mean = list(x = c(1, 3)), sd = list(x = c(0.5, 1)).")
  }
  if (is.null(prior)) {
    given_as_mean <- inherits(fields$mean, "impreg_prior") && length(fields) == 1L
    return(if (given_as_mean) as_prior(fields$mean) else import_prior(fields))
  }
  if (length(fields)) {
    refuse("Give either prior or ", quoted(names(fields)), ", not both.")
  }
  as_prior(prior)
}

#' A conjugate prior on the error variance
#'
#' Give it as `sigma` for the fully conjugate model, in which conflict between prior and data also
#' inflates the error variance. It needs `n0` above zero, and does not combine with `sd`.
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
  as_optional(sigma, as_number, "sigma")
}
