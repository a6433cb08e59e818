# What each column held when it was fitted, so that new rows are measured in the same units.
# The rpy2 bridge runs this file too.

is_temporal <- function(values) {
  inherits(values, c("Date", "POSIXt", "difftime"))
}

is_duration <- function(values) {
  inherits(values, "difftime")
}

# The kinds are those of impreg/design/recipe.py, and "duration". Anything else gives NULL.
column_kind <- function(values) {
  if (is_duration(values)) {
    list(kind = "duration", units = units(values))
  } else if (inherits(values, "POSIXt")) {
    list(kind = "time", zone = attr(values, "tzone")[1L])
  } else if (inherits(values, "Date")) {
    list(kind = "date")
  } else if (is.factor(values)) {
    list(kind = if (is.ordered(values)) "ordered" else "factor")
  } else if (is.atomic(values)) {
    kinds <- c(double = "number", integer = "integer", logical = "logical", character = "text")
    if (typeof(values) %in% names(kinds)) list(kind = kinds[[typeof(values)]])
  }
}

column_kinds <- function(columns) {
  Filter(Negate(is.null), lapply(columns, column_kind))
}

# Terms that know the kinds of the raw columns, and the units of the differences between times.
with_column_kinds <- function(terms, columns) {
  constants <- Filter(function(name) identical(columns[[name]], get(name, baseenv())), r_constants)
  attr(terms, "kinds") <- column_kinds(columns[setdiff(names(columns), constants)])
  times <- names(Filter(function(values) inherits(values, "POSIXt"), columns))
  if (length(times)) {
    attr(terms, "predvars") <- with_units(attr(terms, "predvars"), times, columns, terms)
  }
  terms
}

r_constants <- c("T", "F", "pi")

# R picks the unit of end - start to suit the rows at hand, so the fit's own is written in.
with_units <- function(expression, times, columns, terms) {
  if (!is.call(expression) || !any(all.vars(expression) %in% times)) {
    return(expression)
  }
  for (position in seq_along(expression)[-1L]) {
    if (is.call(expression[[position]])) {
      expression[[position]] <- with_units(expression[[position]], times, columns, terms)
    }
  }
  if (is_call_to(expression, c("-", "difftime"))) {
    values <- try(eval(expression, columns, environment(terms)), silent = TRUE)
    if (is_duration(values)) expression <- call("units<-", expression, units(values))
  }
  expression
}

# The kinds of the raw columns, and of computed durations. Of a frame that was built elsewhere, only
# the columns that entered it as they were are known.
frame_kinds <- function(frame) {
  terms <- attr(frame, "terms")
  kinds <- attr(terms, "kinds")
  if (is.null(kinds)) {
    bare <- vapply(as.list(attr(terms, "variables"))[-1L], is.name, NA)
    kinds <- column_kinds(as.list(frame)[which(bare)])
  }
  durations <- column_kinds(Filter(is_duration, as.list(frame)))
  c(kinds, durations[setdiff(names(durations), names(kinds))])
}

# The recipe's kinds. Python refuses dates and times for a column that is left out here.
export_kinds <- function(kinds, expressions, frame) {
  named <- unique(unlist(lapply(expressions, all.vars)))
  # Given any kinds, Python takes a T that has none for TRUE, though it may have been a column.
  guessed <- is.null(attr(attr(frame, "terms"), "kinds"))
  if (guessed && any(setdiff(named, names(kinds)) %in% r_constants)) {
    return(list())
  }
  is_portable <- function(name) {
    kinds[[name]]$kind != "time" || !needs_local_time(name, kinds[[name]]$zone, expressions)
  }
  lapply(Filter(is_portable, intersect(named, names(kinds))), function(name) {
    list(name, if (kinds[[name]]$kind == "duration") "number" else kinds[[name]]$kind)
  })
}

# Python reads and writes times in UTC. R labels them in the column's zone, and reads text in the
# session's.
needs_local_time <- function(name, zone, expressions) {
  seasons <- .POSIXct(c(1.61e9, 1.625e9))
  offsets <- c(format(seasons, "%z"), format(seasons, "%z", tz = c(zone, "")[1L]))
  involves_text <- function(expression) {
    name %in% names_made_labels(expression) ||
      (name %in% all.vars(expression) && grepl('"', one_line(expression), fixed = TRUE))
  }
  any(offsets != "+0000") && any(vapply(expressions, involves_text, NA))
}

seconds_since_1970 <- function(values) {
  as.double(values) * if (inherits(values, "Date")) 86400 else 1
}

# New dates, times or durations, as the kind that was fitted. A date stands for midnight UTC.
as_fitted_kind <- function(values, fitted, name) {
  if (fitted$kind %in% c("text", "factor", "ordered")) {
    return(values)
  }
  if (is_duration(values) && fitted$kind == "duration") {
    return(as.difftime(as.double(values, units = fitted$units), units = fitted$units))
  }
  if (!is_duration(values) && fitted$kind == "time") {
    return(.POSIXct(seconds_since_1970(values), fitted$zone))
  }
  if (!is_duration(values) && fitted$kind == "date") {
    return(.Date(seconds_since_1970(values) / 86400))
  }
  refuse(
    quoted(name), " held ", fitted$kind, "s in the fit, but in newdata its class is ",
    quoted(class(values)[1L]), ". Convert it first."
  )
}
