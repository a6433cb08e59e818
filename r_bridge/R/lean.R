# Keeping data out of a saved fit. A formula holds its whole environment, and a call made by
# do.call() holds its arguments' values.

lean_call <- function(call) {
  if (is.function(call[[1L]])) call[[1L]] <- quote(impreg)
  for (name in intersect(names(call), c("formula", "data", "weights", "subset", "offset"))) {
    value <- call[[name]]
    if (inherits(value, "formula")) {
      attributes(value) <- NULL
      call[[name]] <- value
    } else if (!is.language(value) && !is.null(value) && !is_word(value)) {
      call[[name]] <- as.name(paste0("<", name, ">"))
    }
  }
  call
}

is_word <- function(value) is.character(value) && length(value) == 1L

holds_rows <- function(value, rows) {
  if (is.function(value)) {
    return(FALSE)
  }
  inside <- is.list(value) && any(vapply(unclass(value), holds_rows, NA, rows))
  is.environment(value) || inside || NROW(value) %in% rows
}

# Terms whose environment has only the local constants and functions that prediction needs.
# `columns` came from the data, and any other variable with `rows` values is data too.
lean_terms <- function(terms, call, columns, rows) {
  home <- environment(terms)
  if (is.null(home) || identical(home, topenv(home))) {
    return(terms)
  }
  locals <- local_scopes(home)
  lean <- new.env(parent = topenv(home))
  keep <- function(names, is_data) {
    for (name in setdiff(names, c(names(lean), "..."))) {
      scope <- Find(function(scope) exists(name, scope, inherits = FALSE), locals)
      value <- if (!is.null(scope)) tryCatch(get(name, scope), error = function(error) NULL)
      if (is.null(value) || is_data(value)) next
      neighbour <- is.function(value) && identical(environment(value), home)
      if (neighbour) value <- utils::removeSource(`environment<-`(value, lean))
      lean[[name]] <- value
      if (neighbour) keep(free_names(value), function(value) FALSE)
    }
  }
  predvars <- attr(terms, "predvars")
  named <- c(all.names(predvars), all.names(call$offset), all.names(call$na.action))
  keep(setdiff(named, columns), function(value) holds_rows(value, rows))
  environment(terms) <- lean
  terms
}

local_scopes <- function(scope) {
  if (identical(scope, topenv(scope)) || identical(scope, emptyenv())) {
    return(list())
  }
  c(scope, local_scopes(parent.env(scope)))
}

free_names <- function(closure) {
  named <- c(all.names(body(closure)), unlist(lapply(formals(closure), all.names)))
  setdiff(named, names(formals(closure)))
}
