#' Leamer's bounds, for a model with many doubtful controls
#'
#' These bound each posterior mean over every prior covariance between that of the narrowest sds and
#' that of the widest, so they cover correlated priors too. The error sd is held at its estimate.
#'
#' @param fit A fit made by [impreg()], whose prior has fixed means and ranges of `sd`.
#' @param level It changes nothing here, since the bounds are on means. Every question takes it.
#' @inheritParams summary.impreg
#' @return A data frame with a row for each coefficient: the bounds `extreme_lower` and
#'   `extreme_upper`, and `s_value`, which is their midpoint less the threshold, over their
#'   half-width. Above 1 or below -1, the mean is on the same side under all those priors.
#' @examples
#' s_values(impreg(mpg ~ wt + hp, mtcars,
#'   mean = list(wt = 0, hp = 0), sd = list(wt = c(0.5, 3), hp = c(0.01, 0.05))
#' ))
#' @export
s_values <- function(fit, level = 0.95, threshold = 0) {
  import_table(ask_fit(fit, "s_values", as_number(level, "level"), as_threshold(threshold)))
}
