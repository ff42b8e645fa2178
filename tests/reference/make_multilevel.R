# Writes multilevel.json from diary.csv: lme4's REML estimates and each person's conditional mode.
suppressMessages({library(lme4); library(jsonlite)})

diary <- read.csv("diary.csv")
control <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-9))
fit <- function(item) {
  model <- lmer(rating ~ 1 + (1 | person) + (1 | person:day), cbind(diary, rating = diary[[item]]), control = control)
  variances <- VarCorr(model)
  list(
    estimates = list(
      mean = unname(fixef(model)),
      person_variance = c(variances$person),
      day_variance = c(variances$`person:day`),
      beep_variance = sigma(model)^2
    ),
    levels = coef(model)$person[[1]]
  )
}
items <- c("cheerful", "anxious", "guilty", "suspicious")
write_json(sapply(items, fit, simplify = FALSE), "multilevel.json", auto_unbox = TRUE, digits = 9)
