# Building a model frame from a call, and finding a saved fit's rows again.

# `call` supplies the arguments that model.frame() evaluates among the data.
build_frame <- function(formula, data, call, caller, grouping = NULL) {
  formula <- without_bar(formula)
  refusing("R could not build the model frame", {
    columns <- named_columns(formula, data, call)
    load_methods(columns)
    data <- with_plain_integers(data, columns, formula)
    formula <- dotted_terms(formula, data, grouping)
    action <- missing_action(call, data, caller)
    # Python skips incomplete rows itself, which spares R a copy of all the others.
    omits <- identical(action, stats::na.omit) || identical(action, stats::na.exclude)
    building <- as.call(c(
      quote(stats::model.frame),
      formula = quote(formula), data = quote(data),
      as.list(call)[intersect(c("subset", "weights", "offset"), names(call))],
      group_arguments(grouping),
      na.action = if (omits) quote(stats::na.pass) else quote(action)
    ))
    frame <- as_lm_frame(eval(building))
    attr(frame, "terms") <- with_column_kinds(attr(frame, "terms"), columns)
    check_missing_codes(attr(frame, "terms"), columns)
    attr(frame, "pads") <- identical(action, stats::na.exclude)
    frame
  })
}

missing_action <- function(call, data, caller) {
  action <- if ("na.action" %in% names(call)) {
    eval(call$na.action, caller)
  } else if (mode(attr(data, "na.action")) %in% c("function", "character")) {
    attr(data, "na.action")
  } else {
    getOption("na.action", stats::na.fail)
  }
  if (is.character(action)) get(action, caller, mode = "function") else action
}

# An lm's frame has lost the raw columns behind a variable such as poly(day, 2). Their kinds are
# taken from the data that its call names, if those still give its coefficients.
recalled_terms <- function(model) {
  terms <- attr(model$model, "terms")
  if (is.call(model$call$data)) {
    return(terms)
  }
  tryCatch(error = function(error) terms, {
    home <- environment(terms)
    data <- eval(model$call$data, home)
    stopifnot(any(vapply(named_columns(terms, data, model$call), is_temporal, NA)))
    frame <- suppressWarnings(build_frame(stats::formula(terms), data, model$call, home))
    again <- run_lm(frame, model$contrasts, lm_tolerance(model))
    stopifnot(all.equal(again$coefficients, model$coefficients))
    attr(frame, "terms")
  })
}

# The rows of this session, or else those that the call finds now. Incomplete ones are still there.
fitted_frame <- function(fit, data = NULL) {
  frame <- session_of(fit)$frame
  if (!is.null(frame) && is.null(data)) {
    return(frame)
  }
  formula <- stats::formula(fit)
  if (!is.null(data)) {
    return(build_frame(formula, data, full_call(fit), environment(formula), fit$grouping))
  }
  frame <- recalled_frame(fit)
  if (is.null(frame)) {
    refuse(
      "A saved fit holds no rows, and its call no longer finds those that were fitted. ",
      "Give them, as in predict(fit, data) or cross_check(fit, data)."
    )
  }
  frame
}

# The frame that the fit's call gives now. The names in it may have come to stand for other data, so
# this is NULL unless lm() finds the fit's estimates there.
recalled_frame <- function(fit) {
  formula <- stats::formula(fit)
  call <- full_call(fit)
  home <- environment(formula)
  tryCatch(error = function(error) NULL, suppressWarnings({
    frame <- build_frame(formula, eval(call$data, home), call, home, fit$grouping)
    if (ask_fit(checked_on(fit, frame), "cross_check_of")$passed) frame
  }))
}

# An lm's frame lacks the clusters, so they are taken from the data that its call names.
with_clusters <- function(frame, model, grouping) {
  formula <- stats::formula(stats::terms(model))
  formula[[3L]] <- 1
  found <- refusing("R could not find the clusters in the lm's data", {
    data <- eval(model$call$data, environment(formula))
    build_frame(formula, data, quote(lm(na.action = stats::na.pass)), baseenv(), grouping)
  })
  found <- found[match(attr(frame, "row.names"), attr(found, "row.names")), , drop = FALSE]
  if (!isTRUE(all.equal(as.vector(found[[1L]]), as.vector(frame[[1L]])))) {
    refuse("The lm's data have changed since it was fitted. Give impreg() the formula and data.")
  }
  for (name in names(found)[-1L]) frame[[name]] <- found[[name]]
  drop_unused_levels(frame)
}

complete_rows <- function(frame) {
  attr(attr(frame, "terms"), "kinds") <- NULL
  omit <- if (isTRUE(attr(frame, "pads"))) stats::na.exclude else stats::na.omit
  attr(frame, "pads") <- NULL
  if (anyNA(frame)) omit(frame) else frame
}
