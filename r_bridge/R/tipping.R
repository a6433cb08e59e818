#' The verdict at every strength of your prior
#'
#' The prior means keep their stated ranges, while the strength runs over all its values, in the
#' unit in which you stated it. A verdict may be gained on the way, or lost.
#'
#' | `scale` | for a prior that is stated by |
#' |---|---|
#' | `sd` | one sd |
#' | `weight` | [prior_from_interval()]; at 1 the earlier study counts in full |
#' | `n0` | `n0` |
#' | `factor` | several sds; it multiplies all their ranges, so 1 is the prior as stated |
#'
#' @param fit A fit made by [impreg()], with a prior.
#' @inheritParams lincom
#' @return A data frame with a row for each stretch of the `scale`, from `lower` to `upper`, that
#'   has one `verdict`.
#' @seealso [breakdown()], whose sceptic is centred on the threshold and not on your means.
#' @examples
#' earlier <- prior_from_interval(list(grouptrt2 = c(0.2, 1)), weight = c(0.5, 1))
#' tipping(impreg(weight ~ group, PlantGrowth, prior = earlier), "grouptrt2")
#' @export
tipping <- function(fit, what, level = 0.95, threshold = 0, exponentiate = FALSE) {
  threshold <- read_threshold(fit, threshold, exponentiate)
  import_table(ask_fit(
    fit, "tipping", as_quantity(what), as_number(level, "level"), as_threshold(threshold)
  ))
}
