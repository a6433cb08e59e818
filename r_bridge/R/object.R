# The impreg object: plain data that saveRDS() keeps, and a session that it does not.

format_version <- 2L

# `answer` is Python's. `model` is what R knows of the model, and `live` what it knows only for now.
new_fit <- function(answer, call, model = list(), live = list()) {
  session <- new.env(parent = emptyenv())
  start_session(session, c(list(python = answer$fit, call = call), live))
  fit <- list(
    format = format_version, json = answer$json, call = lean_call(call), n0 = unlist(answer$n0),
    n1 = unlist(answer$n1), prior = as_optional(answer$prior, structure, class = "impreg_prior"),
    session = session
  )
  structure(c(fit, model[setdiff(names(model), names(fit))]), class = "impreg")
}

# A revised fit has the same model and rows, with other answers.
revised_fit <- function(fit, answer, call = full_call(fit)) {
  live <- session_of(fit)
  new_fit(answer, call, unclass(fit), live[setdiff(names(live), c("python", "call"))])
}

# R serialises a weak reference as an empty one, so neither rows nor Python objects are saved.
# It would copy a list, rows and all, but not an environment.
start_session <- function(session, live) {
  session$live <- rlang::new_weakref(session, list2env(live, parent = emptyenv()))
  live
}

session_of <- function(fit) {
  if (!inherits(fit, "impreg")) {
    refuse("fit must be made by impreg(); got ", shown(fit), ".")
  }
  if (!is.numeric(fit$format) || length(fit$format) != 1L || !isTRUE(fit$format >= 1)) {
    refuse("This fit is damaged: its format is ", shown(fit$format), ".")
  }
  if (fit$format > format_version) {
    refuse(
      "This fit has format ", shown(fit$format), ", from a newer impreg; this one reads up to ",
      "format ", format_version, ". Upgrade impreg."
    )
  }
  live <- rlang::wref_value(fit$session$live)
  if (is.null(live)) {
    return(start_session(fit$session, list(python = ask_python("restore", fit$json))))
  }
  as.list(live)
}

ask_fit <- function(fit, name, ...) {
  ask_python(name, session_of(fit)$python, ...)
}

has_prior <- function(fit) {
  !is.null(fit$prior)
}

full_call <- function(fit) {
  call <- session_of(fit)$call
  if (is.null(call)) fit$call else call
}

# The terms, with the environment that the formula was written in while that still exists.
live_terms <- function(fit) {
  frame <- session_of(fit)$frame
  if (is.null(frame)) fit$terms else attr(frame, "terms")
}
