#' A table for a paper
#'
#' The estimate, prior, posterior mean, interval and verdict of each term, as rounded text, with the
#' counts of rows and clusters under them. In R Markdown or Quarto, a chunk that ends with the table
#' sets it for the document's format, with its notes: with flextable in Word, booktabs in LaTeX,
#' and otherwise as Markdown. Names are escaped, so that they appear as typed.
#'
#' Rows and columns can be dropped or renamed before the table is written. [knitr::kable()] and
#' `flextable::flextable()` also take it, but leave out the notes.
#'
#' @param fits One fit gets a row for each term. A list of fits gets a column for each, with its
#'   name as the title. A fit need not have a prior, and may be an `lm` or another model.
#' @param terms Coefficients, factors or combinations such as `"a - b"`, where `"."` is every slope;
#'   or labelled combinations or a grid of emmeans, as [lincom()] takes them. The default is all
#'   that has a prior, or every slope if nothing has.
#' @inheritParams write_report
#' @param caption The table's title.
#' @param x,object A table made by `impreg_table()`.
#' @param path The file, ending in `.tex`, `.md` or `.csv`. It is written whole or not at all, and
#'   replaces only an earlier table. For Word, see the example.
#' @param label A label for LaTeX's cross-references, if the table has a caption.
#' @param ... Not used.
#' @return `impreg_table()` returns a data frame of text, with its `notes` as an attribute.
#'   `toLatex()` returns lines of LaTeX, `as_flextable()` a flextable, and `write_table()` its path.
#' @seealso [in_text()], to quote one result in a sentence.
#' @examples
#' model <- lm(mpg ~ wt + hp, mtcars)
#' fit <- impreg(model, mean = list(wt = c(-6, -2)), sd = list(wt = c(1, 2)))
#' impreg_table(fit, ".", labels = c(wt = "Weight", hp = "Power"))
#'
#' both <- impreg_table(list("No prior" = model, "With a prior" = fit))
#' write_table(both, tempfile(fileext = ".tex"))
#' if (requireNamespace("flextable")) {
#'   flextable::save_as_docx(flextable::as_flextable(both), path = tempfile(fileext = ".docx"))
#' }
#' @export
impreg_table <- function(fits, terms = NULL, level = 0.95, threshold = 0, labels = NULL,
                         exponentiate = FALSE, caption = NULL) {
  is_one <- is.object(fits) || !is.list(fits)
  fits <- lapply(if (is_one) list(fits) else fits, as_fit)
  python <- lapply(fits, function(fit) session_of(fit)$python)
  if (!is.null(names(python))) {
    untitled <- which(!nzchar(names(python)))
    names(python)[untitled] <- sprintf("(%d)", untitled)
    python <- as_mapping(python, "fits", function(fit, argument) fit, "list(Adjusted = fit)")
  }
  options <- c(view_options(level, threshold, labels, NULL), list(
    exponentiate = exponentiate, title = as_optional(caption, as_text, "caption")
  ))
  terms <- as_optional(terms, as_terms, fits)
  table <- ask_python("paper_table", if (is_one) python[[1L]] else python, terms, options)
  structure(
    import_cells(table),
    class = c("impreg_table", "data.frame"), name_columns = table$name_columns,
    facts = unlist(table$facts), notes = unlist(table$notes), caption = table$caption
  )
}

as_terms <- function(terms, fits) {
  as_several(if (are_several(terms)) terms else list(terms), fits, "terms")
}

import_cells <- function(table) {
  cells <- matrix(unlist(table$rows), ncol = length(table$headings), byrow = TRUE)
  stats::setNames(as.data.frame(cells), unlist(table$headings))
}

# The table as it now stands, with any changes that the user has made.
export_table <- function(x) {
  if (!inherits(x, "impreg_table")) refuse("x must be made by impreg_table(); got ", shown(x), ".")
  cells <- matrix(as.character(unlist(lapply(x, as.character))), nrow(x))
  cells[is.na(cells)] <- ""
  check_encoding(c(cells, names(x), attr(x, "notes")), "A cell of the table")
  list(
    headings = as.list(names(x)),
    rows = lapply(seq_len(nrow(x)), function(row) as.list(cells[row, ])),
    name_columns = min(attr(x, "name_columns"), ncol(x)), facts = as.list(attr(x, "facts")),
    notes = as.list(as.character(attr(x, "notes"))), caption = attr(x, "caption")
  )
}

# A data frame keeps its attributes when rows are chosen, but not when columns are.
#' @export
`[.impreg_table` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part)) {
    for (name in c("name_columns", "facts", "notes", "caption")) attr(part, name) <- attr(x, name)
  }
  part
}

#' @export
print.impreg_table <- function(x, ...) {
  writeLines(as.character(attr(x, "caption")))
  print.data.frame(x, right = FALSE, row.names = FALSE)
  writeLines(c("", strwrap(attr(x, "notes"))))
  invisible(x)
}

#' @rdname impreg_table
#' @export
write_table <- function(x, path) {
  if (grepl("[.]docx$", as_path(path), ignore.case = TRUE)) {
    refuse(
      "path must end in .tex, .md or .csv. For Word, call ",
      'flextable::save_as_docx(flextable::as_flextable(x), path = "table.docx").'
    )
  }
  ask_python("write_table", export_table(x), as_path(path))
  invisible(path)
}

#' @rdname impreg_table
#' @importFrom utils toLatex
#' @export
toLatex.impreg_table <- function(object, label = NULL, ...) {
  check_no_more(...)
  text <- ask_python("table_as_latex", export_table(object), as_optional(label, as_text, "label"))
  structure(strsplit(text, "\n", fixed = TRUE)[[1L]], class = "Latex")
}

#' @rdname impreg_table
#' @exportS3Method flextable::as_flextable
as_flextable.impreg_table <- function(x, ...) { # nolint: object_name_linter.
  check_no_more(...)
  table <- ask_python("typeset_table", export_table(x))
  cells <- import_cells(table)
  # flextable needs plain, distinct keys, which users' titles need not be.
  keys <- paste0("column", seq_along(cells))
  made <- flextable::flextable(stats::setNames(cells, keys))
  made <- flextable::set_header_labels(made, values = stats::setNames(names(cells), keys))
  made <- flextable::align(made, j = -seq_len(table$name_columns), align = "center", part = "all")
  if (table$first_fact %in% seq_len(nrow(cells) - 1L)) {
    rule <- flextable::fp_border_default(width = 0.5)
    made <- flextable::hline(made, table$first_fact, border = rule)
  }
  made <- fitted_to_page(flextable::padding(made, padding = 2, part = "all"))
  if (length(table$notes)) {
    made <- flextable::add_footer_lines(made, unlist(table$notes))
    made <- flextable::fontsize(made, size = 8, part = "footer")
    made <- flextable::padding(made, padding = 2, part = "footer")
  }
  if (is.null(table$caption)) made else flextable::set_caption(made, table$caption)
}

# To fit in `room` inches, the type gets smaller. Then the names wrap, and last the widest cells.
fitted_to_page <- function(made, room = 6.5) {
  for (size in c(9, 8)) {
    made <- flextable::fontsize(made, size = size, part = "all")
    widths <- flextable::dim_pretty(made)$widths + 0.06
    if (sum(widths) <= room) break
  }
  widths[1L] <- min(widths[1L], max(room - sum(widths[-1L]), 0.9))
  if (sum(widths) > room + 1e-6) {
    excess <- function(most) sum(pmin(widths, most)) - room
    widths <- pmin(widths, stats::uniroot(excess, c(0, max(widths)))$root)
  }
  flextable::width(made, width = widths)
}

#' @exportS3Method knitr::knit_print
knit_print.impreg_table <- function(x, options = NULL, ...) { # nolint: object_name_linter.
  if (knitr::pandoc_to(c("docx", "pptx")) && requireNamespace("flextable", quietly = TRUE)) {
    return(knitr::knit_print(flextable::as_flextable(x), options = options, ...))
  }
  if (!knitr::is_latex_output()) {
    return(knitr::asis_output(paste0("\n", ask_python("table_as_markdown", export_table(x)))))
  }
  lines <- toLatex(x, if (!is.null(attr(x, "caption"))) chunk_label(options))
  if (is.null(knitr::pandoc_to())) {
    return(knitr::asis_output(paste(lines, collapse = "\n")))
  }
  packages <- lapply(c("booktabs", "graphicx", "longtable"), rmarkdown::latex_dependency)
  knitr::raw_latex(lines, meta = packages)
}

chunk_label <- function(options) {
  if (!is.null(options$label)) paste0("tab:", gsub("[^[:alnum:]_.-]", "-", options$label))
}
