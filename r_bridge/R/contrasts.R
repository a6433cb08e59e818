# Several labelled combinations, in the form that impreg/r/conversions.py reads.

# One combination is a string, or has a number under each name.
are_several <- function(what) {
  if (inherits(what, c("emmGrid", "emm_list", "data.frame")) || is.matrix(what)) {
    return(TRUE)
  }
  if (is.character(what)) {
    return(length(what) > 1L || rlang::is_named(what))
  }
  is_weight <- function(entry) !is.character(entry) && is.null(names(entry))
  is.list(what) && length(what) && !all(vapply(what, is_weight, NA))
}

# A grid of emmeans must have been made from the model behind all of the `fits`.
as_several <- function(what, fits, argument = "what") {
  if (inherits(what, c("emmGrid", "emm_list"))) what <- grid_weights(what, fits)
  if (inherits(what, "summary_emm")) {
    refuse(argument, " is the summary of a grid, which has no weights. Give the grid itself.")
  }
  if (is.matrix(what) || is.data.frame(what)) {
    return(list(matrix = as_named_matrix(as.matrix(what), argument)))
  }
  if (!rlang::is_vector(what)) {
    refuse(argument, " must be names, a list of combinations or a matrix; got ", shown(what), ".")
  }
  if (is.null(names(what))) {
    return(list(combinations = lapply(what, as_quantity, argument)))
  }
  # As in c("wt", gap = "a - b"), text without a name is its own label.
  unnamed <- !nzchar(names(what)) & vapply(what, rlang::is_string, NA)
  names(what)[unnamed] <- unlist(what[unnamed])
  list(combinations = as_mapping(what, argument, as_quantity, 'list(gap = "a - b")'))
}

as_named_matrix <- function(weights, argument) {
  if (!is.numeric(weights) || is.null(colnames(weights)) || anyNA(dimnames(weights), TRUE)) {
    refuse(
      argument, " must be a numeric matrix whose columns are named by coefficient; got ",
      shown(weights), "."
    )
  }
  labels <- if (is.null(rownames(weights))) seq_len(nrow(weights)) else rownames(weights)
  check_encoding(c(as.character(labels), colnames(weights)), paste("A name in", argument))
  list(
    values = array(as.double(weights), dim(weights)), columns = as.list(colnames(weights)),
    index = as.list(as.character(labels))
  )
}
