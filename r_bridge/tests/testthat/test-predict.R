test_that("there is one row for each new row, missing where it is", {
  fit <- impreg(y ~ x, data.frame(x = 1:6, y = c(1, 3, 2, 5, 4, 7)), list(x = 0), 0)
  bounds <- predict(fit, data.frame(x = c(1L, NA, 3L), row.names = c("a", "b", "c")))
  expect_close(bounds$mean_lower, c(1.095238, NA, 3.152381), 1e-6)
  expect_identical(rownames(bounds), c("a", "b", "c"))
  expect_identical(dim(predict(fit, data.frame(x = 2))), c(1L, 4L))
  expect_identical(dim(predict(fit, data.frame(x = numeric()))), c(0L, 4L))
  constant <- impreg(mpg ~ 1, mtcars, list(`(Intercept)` = 0), 0)
  expect_equal(predict(constant, mtcars[1:2, ])$mean_upper, rep(mean(mtcars$mpg), 2))
})

test_that("without newdata the fitted rows are predicted, as na.action says", {
  for (action in c("na.omit", "na.exclude")) {
    fit <- impreg(Ozone ~ Wind, airquality, list(Wind = 0), 0, na.action = action, offset = Temp)
    model <- lm(Ozone ~ Wind, airquality, na.action = action, offset = Temp)
    expect_close(predict(fit)[-1L], predict(model, interval = "confidence"))
    expect_identical(rownames(predict(revived(fit))), names(predict(model)))
  }
})

test_that("weights may be a column, a formula or numbers", {
  fit <- car_fit()
  expected <- predict(fit, mtcars, "prediction", weights = mtcars$carb)
  expect_identical(predict(fit, mtcars, "pred", weights = "carb"), expected)
  expect_identical(predict(fit, mtcars, "prediction", weights = ~carb), expected)
  expect_refusal(predict(fit, mtcars, "prediction", weights = "absent"), "weights")
})

test_that("new rows that the model cannot code are refused by name", {
  fit <- impreg(len ~ supp + dose, ToothGrowth, list(dose = 0), 1)
  dose <- 1
  expect_refusal(predict(fit, data.frame(supp = "tea", dose = 1)), '"supp".*"tea"')
  expect_refusal(predict(fit, data.frame(supp = "OJ")), 'no column "dose"')
  expect_refusal(predict(fit, data.frame(supp = "OJ", dose = "1")), '"dose" was fitted as numeric')
  expect_refusal(predict(fit, data = ToothGrowth), "data")
  expect_refusal(predict(fit, ToothGrowth, "none"), "interval")
})
