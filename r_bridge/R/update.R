#' Change a fit's prior or model
#'
#' Changing only the prior or `sigma` is instant, and needs no data. Any other change fits the model
#' again, as [update()] does for an `lm`.
#'
#' The prior keeps whatever is not changed, except that `n0` replaces `sd`, and `sd` replaces `n0`
#' and `precision`.
#'
#' @param object,fit A fit made by [impreg()].
#' @param formula. Changes to the formula, as in [update.formula()].
#' @param ... Named arguments of [impreg()].
#' @param evaluate `FALSE` returns the new call instead of the new fit.
#' @param prior An [impreg_prior()].
#' @return An object of class `impreg`.
#' @examples
#' fit <- impreg(mpg ~ wt, mtcars, mean = list(wt = c(-6, -2)), n0 = c(2, 10))
#' coef(update(fit, n0 = 50))
#' coef(update(fit, . ~ . + hp))
#' coef(with_prior(fit, impreg_prior(list(wt = 0), sd = list(wt = 1))))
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
  update.impreg(fit, prior = as_prior(prior))
}

revised_prior <- function(fit, stated) {
  if (!is.null(stated[["prior"]])) {
    return(chosen_prior(stated[["prior"]], stated[names(stated) != "prior"]))
  }
  fields <- unclass(fit$prior)
  if (!is.null(stated$n0)) fields$sd <- NULL
  if (!is.null(stated$sd)) fields[c("n0", "precision")] <- NULL
  # A kept matrix must follow its coefficients if the new means come in another order.
  if (!is.null(fields$precision)) dimnames(fields$precision) <- rep(list(names(fields$mean)), 2L)
  fields[names(stated)] <- stated
  import_prior(Filter(Negate(is.null), fields))
}

given_sigma <- function(fit) {
  sigma <- ask_fit(fit, "given_sigma")
  if (is.list(sigma)) inverse_gamma(sigma$shape, sigma$scale) else sigma
}

call_with_prior <- function(call, prior, sigma) {
  kept <- as.list(call)[!rlang::names2(call) %in% c(prior_fields, "prior", "sigma")]
  as.call(c(kept, Filter(Negate(is.null), c(unclass(prior), list(sigma = sigma)))))
}

call_with_model <- function(fit, call, formula, changes) {
  if (identical(call[[1L]], quote(load_fit))) {
    refuse("A loaded fit has no data, so only its prior and sigma can change.")
  }
  if (!is.null(fit$terms) && is.call(call$formula) && identical(call$formula[[1L]], quote(`~`))) {
    call$formula <- stats::formula(fit)
  }
  if (!is.null(formula)) call$formula <- stats::update(stats::formula(fit), formula)
  for (name in names(changes)) {
    if (!is.null(changes[[name]]) || name %in% names(call)) call[[name]] <- changes[[name]]
  }
  call
}
