#' Change a fit's prior or model
#'
#' Changing only the prior or `sigma` is instant, and needs no data. Any other change fits the model
#' again, as [update()] does for an `lm`.
#'
#' The prior keeps whatever is not changed, except that `n0` replaces `sd`, and `sd` replaces `n0`
#' and `precision`. `sigma` is kept too, and `sigma = NULL` returns to the default.
#' `mean` with `sd` or `n0` gives a prior to a fit that has none, and `prior = NULL` takes it away.
#'
#' A fit that impreg 0.1 saved has `vary = "together"` and `sigma = "residuals"`, as its `call`
#' shows. `update(fit, vary = "separately", sigma = NULL)` gives it today's defaults.
#'
#' @param object,fit A fit made by [impreg()].
#' @param formula. Changes to the formula, as in [update.formula()].
#' @param ... Named arguments of [impreg()].
#' @param evaluate `FALSE` returns the new call instead of the new fit.
#' @param prior An [impreg_prior()], or `NULL` for none.
#' @return An object of class `impreg`.
#' @examples
#' fit <- impreg(mpg ~ wt, mtcars, mean = list(wt = c(-6, -2)), n0 = c(2, 10))
#' coef(update(fit, n0 = 50))
#' coef(update(fit, . ~ . + hp))
#' coef(with_prior(fit, impreg_prior(list(wt = 0), sd = list(wt = 1))))
#' update(fit, prior = NULL)
#' @export
update.impreg <- function(object, formula., ..., evaluate = TRUE) { # nolint: object_name_linter.
  changes <- match.call(expand.dots = FALSE)$...
  if (length(changes) && !rlang::is_named(changes)) {
    refuse("Name each argument to change, as in update(fit, n0 = 10).")
  }
  stated <- list()
  for (position in which(names(changes) %in% c(prior_fields, "prior", "sigma"))) {
    stated[names(changes)[position]] <- list(...elt(position))
  }
  prior <- revised_prior(object, stated[setdiff(names(stated), "sigma")])
  sigma <- if ("sigma" %in% names(stated)) stated$sigma else given_sigma(object)
  call <- call_with_prior(full_call(object), prior, sigma)
  others <- changes[setdiff(names(changes), names(stated))]
  if (evaluate && missing(formula.) && !length(others)) {
    return(revised_fit(object, ask_fit(object, "revise", unclass(prior), as_sigma(sigma)), call))
  }
  call <- call_with_model(object, call, if (!missing(formula.)) formula., others)
  if (evaluate) eval(call, parent.frame()) else call
}

#' @rdname update.impreg
#' @export
with_prior <- function(fit, prior) {
  update.impreg(fit, prior = as_optional(prior, as_prior))
}

revised_prior <- function(fit, stated) {
  if (!is.null(stated[["prior"]])) {
    return(chosen_prior(stated[["prior"]], stated[names(stated) != "prior"]))
  }
  if (identical(stated, list(prior = NULL))) {
    return(NULL)
  }
  fields <- as.list(unclass(fit$prior))
  if (!is.null(stated$n0)) fields[c("sd", "vary", "study_weight")] <- NULL
  if (!is.null(stated$sd)) fields[c("n0", "precision", "study_weight")] <- NULL
  # A kept matrix must follow its coefficients if the new means come in another order.
  if (!is.null(fields$precision)) dimnames(fields$precision) <- rep(list(names(fields$mean)), 2L)
  fields[names(stated)] <- stated
  chosen_prior(NULL, fields)
}

call_with_prior <- function(call, prior, sigma) {
  kept <- as.list(call)[!rlang::names2(call) %in% c(prior_fields, "prior", "sigma")]
  stated <- as.list(stated_fields(prior))
  # A study's weight is no argument of impreg(), so such a prior is passed whole.
  if (!is.null(prior$study_weight)) stated <- list(prior = stated)
  stated$sigma <- sigma
  as.call(c(kept, stated))
}

# update.formula() would take the bar for a term, so its two sides are updated apart.
updated_formula <- function(old, change) {
  change <- stats::as.formula(change)
  effects <- bar_effects(old)
  if (!is.null(bar_effects(change))) effects <- updated_effects(effects, bar_effects(change))
  with_bar(stats::update(without_bar(old), without_bar(change)), effects)
}

# A dot stands for the old effects, which may be added to or subtracted from.
updated_effects <- function(old, change) {
  listed <- function(part) {
    if (is_call_to(part, c("+", "-")) && length(part) == 3L) {
      combine <- if (is_call_to(part, "+")) union else setdiff
      return(combine(listed(part[[2L]]), listed(part[[3L]])))
    }
    if (identical(part, quote(.))) joined_by("+", old) else list(part)
  }
  Reduce(function(sum, effect) call("+", sum, effect), listed(change))
}

call_with_model <- function(fit, call, formula, changes) {
  if (identical(call[[1L]], quote(load_fit))) {
    refuse("A loaded fit has no data, so only its prior and sigma can change.")
  }
  if (is.null(fit$terms) && !is.null(formula)) {
    refuse("This fit takes its model as it came. Change that model, and give it to impreg() again.")
  }
  if (!is.null(fit$terms) && is.call(call$formula) && identical(call$formula[[1L]], quote(`~`))) {
    call$formula <- stats::formula(fit)
  }
  if (!is.null(formula)) call$formula <- updated_formula(stats::formula(fit), formula)
  for (name in names(changes)) {
    if (!is.null(changes[[name]]) || name %in% names(call)) call[[name]] <- changes[[name]]
  }
  call
}
