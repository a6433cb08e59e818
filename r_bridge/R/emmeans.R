# Adjusted means and contrasts. emmeans finds their weights, and impreg bounds them.

# A matrix with a labelled row of weights for each row of a grid, or of a list of grids.
grid_weights <- function(grid, fits) {
  grids <- if (inherits(grid, "emm_list")) unclass(grid) else list(grid)
  weights <- without_idle_columns(do.call(rbind, lapply(grids, one_grid_weights, fits)))
  is_absorbing <- vapply(fits, function(fit) !is.null(fit$grouping$effects), NA)
  if ("(Intercept)" %in% colnames(weights) && all(is_absorbing)) {
    refuse(
      "Absorbed effects leave no intercept, and so no adjusted means. Ask for their contrasts, ",
      "as with pairs(grid)."
    )
  }
  weights
}

one_grid_weights <- function(grid, fits) {
  check_linear_grid(grid)
  if (!all(vapply(fits, is_grid_of, NA, grid))) {
    refuse(
      "The grid's estimates are not those of the fit. Make it from the same model, with the same ",
      "rows and contrasts, or from the fit itself, and without regrid()."
    )
  }
  weights <- grid@linfct
  rownames(weights) <- grid_labels(grid)
  # Nested factors leave rows that stand for no cell.
  if (is.null(grid@misc$display)) weights else weights[grid@misc$display, , drop = FALSE]
}

# Averaging leaves rounding where weights cancel, as on the intercept of a contrast.
without_idle_columns <- function(weights) {
  weights[abs(weights) < 1e-14 * pmin(apply(abs(weights), 1L, max), 1)] <- 0
  weights[, colSums(weights != 0, na.rm = TRUE) > 0 | anyNA(weights), drop = FALSE]
}

check_linear_grid <- function(grid) {
  is_back_transformed <- !is.null(grid@misc$tran) &&
    isTRUE(grid@misc$predict.type %in% c("response", "mu", "unlink"))
  if (is.null(colnames(grid@linfct)) || is_back_transformed) {
    refuse(
      "impreg bounds a grid on the scale of the coefficients. Make it without regrid() or ",
      'type = "response". For odds, rate or hazard ratios, give exponentiate = TRUE here.'
    )
  }
  if (any(abs(c(0, grid@grid$.offset.)) > 1e-12)) {
    refuse("The grid has an offset, which is no coefficient. Make it with offset = 0.")
  }
}

# The same names can mean other things, as under contr.sum and contr.helmert.
is_grid_of <- function(fit, grid) {
  own <- import_table(ask_fit(fit, "estimates"))
  theirs <- grid@bhat[match(rownames(own), colnames(grid@linfct))]
  gaps <- abs(theirs - own$ls) - 1e-3 * own$ls_se - 1e-8 * abs(own$ls)
  !all(is.na(gaps)) && all(gaps <= 0, na.rm = TRUE)
}

# A row's label is such as "CBT", or "CBT - FT, sex = F".
grid_labels <- function(grid) {
  variables <- grid@grid[intersect(names(grid@levels), names(grid@grid))]
  primary <- setdiff(names(variables), grid@misc$by.vars)
  parts <- Map(names(variables), variables, f = function(name, values) {
    is_bare <- !is.numeric(values) && (name == "contrast" || identical(name, primary))
    if (is.numeric(values)) values <- signif(values, 7L)
    if (is_bare) as.character(values) else paste(name, "=", values)
  })
  make.unique(do.call(paste, c(unname(parts), sep = ", ")))
}

#' @exportS3Method emmeans::recover_data
recover_data.impreg <- function(object, ...) { # nolint: object_name_linter.
  if (is.null(object$terms)) {
    return("This fit has no R formula. Make the grid from the model that you gave to impreg().")
  }
  frame <- stats::model.frame(object)
  call <- full_call(object)
  call$formula <- stats::formula(live_terms(object))
  emmeans::recover_data(
    call, stats::delete.response(live_terms(object)), attr(frame, "na.action"),
    frame = frame, pwts = stats::model.weights(frame), ...
  )
}

#' @exportS3Method emmeans::emm_basis
emm_basis.impreg <- function(object, trms, xlev, grid, ...) { # nolint: object_name_linter.
  frame <- stats::model.frame(trms, grid, na.action = stats::na.pass, xlev = xlev)
  columns <- stats::model.matrix(trms, frame, contrasts.arg = object$contrasts)
  own <- import_table(ask_fit(object, "estimates"))
  estimates <- own$ls[match(colnames(columns), rownames(own))]
  list(
    X = columns, bhat = estimates, nbasis = matrix(NA_real_),
    V = matrix(NA_real_, sum(!is.na(estimates)), sum(!is.na(estimates))),
    dffun = function(k, dfargs) Inf, dfargs = list(),
    misc = list(estHook = refuse_single_estimates, vcovHook = refuse_single_estimates)
  )
}

# emmeans would otherwise print least squares, which a reader would take for the posterior.
refuse_single_estimates <- function(...) {
  refuse(
    "emmeans shows one estimate in a row, and a set of priors gives a range. Pass the grid on, as ",
    'in lincom(fit, emmeans(fit, "g")) or impreg_table(fit, pairs(emmeans(fit, "g"))).'
  )
}
