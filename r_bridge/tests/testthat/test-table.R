model <- lm(mpg ~ wt + hp, mtcars)
fit <- impreg(model, mean = list(wt = c(-6, -2)), sd = list(wt = c(1, 2)))

as_numbers <- function(text) as.numeric(strsplit(text, " to ", fixed = TRUE)[[1L]])

test_that("a table is a data frame of text, from fits and from models", {
  table <- impreg_table(fit, c("wt", Both = "wt + hp"), labels = c(wt = "Weight"))
  expect_equal(table$Term, c("Weight", "Both", "Rows", "Bounds"))
  interval <- as_numbers(table[["95% interval"]][1L])
  expect_equal(interval, unname(confint(fit)["wt", ]), tolerance = 2e-3)
  expect_match(knitr::kable(table, "latex")[1L], "95\\% interval", fixed = TRUE)

  both <- impreg_table(list(Plain = model, fit))
  expect_equal(names(both), c("Term", "Statistic", "Plain", "(2)"))
  interval <- as_numbers(both$Plain[both$Statistic == "95% interval"])
  expect_equal(interval, unname(confint(model)["wt", ]), tolerance = 2e-3)
  expect_error(impreg_table(list(a = fit, a = fit)), "twice", class = "impreg_error")
  expect_error(impreg_table("fit"), "must be made by impreg", class = "impreg_error")
})

test_that("the writers keep the notes, the user's changes and the user's text", {
  table <- impreg_table(fit, labels = c(wt = "=a_b"), caption = "100%")[-2L]
  latex <- toLatex(table, label = "tab:cars")
  expect_true("\\caption{100\\%}\\label{tab:cars}" %in% latex)
  expect_match(latex, "^=a\\\\_b & \\\\ensuremath\\{-\\}6 to", all = FALSE)
  word <- flextable::as_flextable(table)
  expect_equal(word$body$dataset[1L, 2L], "\u22126 to \u22122")
  expect_match(word$footer$dataset[1L, 1L], "Ranges are over every prior")
  expect_lte(sum(dim(flextable::as_flextable(impreg_table(rep(list(fit), 9L))))$widths), 6.51)
  path <- write_table(table, tempfile(fileext = ".csv"))
  expect_match(readLines(path)[2L], "^'=a_b,-6 to -2,")
  expect_match(knitr::knit_print(table), "| =a\\_b", fixed = TRUE)
})

test_that("a table takes a grid, and names what fixest absorbed", {
  plants <- impreg(weight ~ group, PlantGrowth)
  table <- impreg_table(plants, graphics::pairs(emmeans::emmeans(plants, "group")))
  expect_equal(table$Term[1:3], c("ctrl - trt1", "ctrl - trt2", "trt1 - trt2"))
  expect_equal(table$Verdict[3L], "below 0")
  within <- impreg_table(fixest::feols(mpg ~ wt | cyl + am, mtcars))
  expect_equal(within[startsWith(within$Term, "Absorbed"), 2L], c("yes", "yes"))
})

test_that("one result can be quoted", {
  expected <- gsub("-", "\u2212", impreg_table(fit)[["95% interval"]][1L], fixed = TRUE)
  expect_equal(in_text(fit, "wt", "interval"), expected)
  expect_match(in_text(model, "wt", latex = TRUE), "95\\% confidence interval", fixed = TRUE)
})

test_that("modelsummary shows ranges, and ratios where there are any", {
  cells <- function(...) modelsummary::modelsummary(..., output = "data.frame")[[4L]]
  shown <- expect_no_warning(cells(fit, statistic = c("std.error", "conf.int"), conf_level = 0.9))
  row <- lincom(fit, "wt", level = 0.9)
  expect_equal(as_numbers(shown[4L]), c(row$mean_lower, row$mean_upper), tolerance = 2e-3)
  expect_equal(shown[5L], sprintf("(%.3f to %.3f)", row$sd_lower, row$sd_upper))
  expect_equal(shown[6L], sprintf("[%.2f, %.2f]", row$ci_lower, row$ci_upper))
  expect_true(all(c("32", "range over priors") %in% shown))
  expect_error(cells(fit, exponentiate = TRUE), "log or logit")

  odds <- impreg(glm(am ~ wt, binomial, mtcars), mean = list(wt = c(-4, 0)), sd = list(wt = 2))
  ratios <- as_numbers(cells(odds, exponentiate = TRUE)[3L])
  expect_equal(ratios, unname(exp(coef(odds)["wt", ])), tolerance = 0.03)
})
