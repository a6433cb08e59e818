test_that("every kind of plot draws, and leaves the device's settings as they were", {
  fit <- impreg(mpg ~ wt + hp, mtcars, list(wt = c(-6, -2), hp = c(-0.1, 0)), c(2, 10))
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  settings <- c("mfrow", "mar", "oma", "cex", "las", "xpd")
  before <- par(settings)
  panels <- c(bounds = 2, strength = 2, distribution = 2, region = 1, residuals = 2)
  for (kind in names(panels)) expect_length(plot(fit, kind)$panels, panels[[kind]])
  expect_identical(plot(fit, "bounds", "hp", labels = c(hp = "Power"))$panels[[1]]$title, "Power")
  expect_equal(par(settings), before)
  expect_refusal(plot(fit, "bonds"), 'Did you mean "bounds"')
})

test_that("twelve panels fit on a small device", {
  fit <- impreg(weight ~ Time + factor(Chick, ordered = FALSE), ChickWeight,
    mean = list(`factor(Chick, ordered = FALSE)` = c(-5, 5)), n0 = 10
  )
  grDevices::pdf(NULL, 4, 3)
  on.exit(grDevices::dev.off())
  expect_length(plot(fit)$panels, 12)
})

test_that("a report takes its options and its cross-check from R", {
  path <- tempfile(fileext = ".html")
  write_report(with_cross_check(car_fit()), path,
    title = "Fuel & weight", notes = c("First note.", "Second note."), date = as.Date("2001-02-03"),
    lincoms = list(`Both together` = c(wt = 1, hp = 1)),
    scenarios = list(Doubter = list(mean = list(wt = 0), n0 = 5))
  )
  page <- paste(readLines(path, warn = FALSE), collapse = "\n")
  for (text in c("Fuel &amp; weight", "Second note.", "2001-02-03", "Both together", "Doubter")) {
    expect_match(page, text, fixed = TRUE)
  }
  expect_true(cross_check(load_fit(path))$passed)
  expect_refusal(write_report(car_fit(), path, titel = "x"), "title")
  expect_refusal(write_report(car_fit(), path, scenarios = list(a = 1)), "scenarios")
})

test_that("focus chooses the quantities of page one", {
  fit <- impreg(mpg ~ wt + hp + qsec, mtcars, mean = list(wt = c(-6, -2)), n0 = 5)
  path <- write_report(fit, tempfile(fileext = ".html"), focus = c("hp", "wt - qsec"))
  page <- paste(readLines(path, warn = FALSE), collapse = "")
  expect_match(page, '"focus":["hp","wt - qsec"]', fixed = TRUE)
  expect_error(write_report(fit, path, focus = "hq"), "In focus")
})
