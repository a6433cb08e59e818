#' Which priors would overturn a result?
#'
#' These questions need no prior, and ignore any that the fit has. Each is about normal priors on
#' one quantity alone, with flat priors on the rest. A range of priors that was fixed before the
#' data were seen is still the stronger evidence.
#'
#' `breakdown()` has a row for each quantity:
#'
#' | column | meaning |
#' |---|---|
#' | `ls`, `ls_se` | the estimate without a prior, and its standard error |
#' | `sceptic_sd` | a prior centred on `threshold` overturns the result only with a smaller sd |
#' | `sceptic_n0` | what such a prior must be worth in observations, if it is stated by `n0` |
#' | `safe_mean` | any prior with a mean beyond this, on the estimate's side, keeps the result |
#'
#' If the data alone do not clear the threshold, `sceptic_sd` is `Inf` and `safe_mean` is `NA`.
#'
#' `verdict_map()` has a row for each prior `sd`. The verdict is `above` for prior means over
#' `mean_above`, `below` for those under `mean_below`, and `inconclusive` between the two.
#' `plot(fit, "map")` draws it.
#'
#' @param fit A fit made by [impreg()], an `lm`, or another model that has [coef()], [vcov()] and
#'   [nobs()]. The estimates of another model are treated as normally distributed.
#' @param what A coefficient's name, or a combination such as `"a - b"` or `c(a = 1, b = -1)`.
#'   `breakdown()` also takes several, as a character vector or an unnamed list, and its default is
#'   every coefficient.
#' @param sd The prior sds to try. The default runs from far below the standard error to far above.
#' @inheritParams summary.impreg
#' @param ... With a model, arguments of [impreg()] such as `vcov`, `cluster` and `df`.
#' @return A data frame.
#' @seealso [tipping()] and [s_values()], which start from your own prior.
#' @examples
#' model <- lm(mpg ~ wt + hp, mtcars)
#' breakdown(model)
#' breakdown(model, "wt", threshold = -2, vcov = "HC3")
#' verdict_map(model, "wt", sd = c(0.1, 0.5, 2))
#' @export
breakdown <- function(fit, what = NULL, level = 0.95, threshold = 0, exponentiate = FALSE, ...) {
  fit <- as_fit(fit, ...)
  table <- import_table(ask_fit(
    fit, "breakdown", as_optional(what, as_quantities), as_number(level, "level"),
    as_threshold(read_threshold(fit, threshold, exponentiate))
  ))
  on_scale(table, exponentiate)
}

#' @rdname breakdown
#' @export
verdict_map <- function(fit, what, sd = NULL, level = 0.95, threshold = 0, exponentiate = FALSE,
                        ...) {
  fit <- as_fit(fit, ...)
  import_table(ask_fit(
    fit, "verdict_map", as_quantity(what), as_optional(sd, as_numbers, "sd"),
    as_number(level, "level"), as_threshold(read_threshold(fit, threshold, exponentiate))
  ))
}

# A model stands for its fit with no prior.
as_fit <- function(fit, ...) {
  if (inherits(fit, "impreg")) {
    check_no_more(...)
    return(fit)
  }
  if (!is.object(fit) || is.language(fit) || is.atomic(fit) || is.data.frame(fit)) {
    refuse("fit must be made by impreg(), or be a fitted model like an lm; got ", shown(fit), ".")
  }
  impreg(fit, ...)
}
