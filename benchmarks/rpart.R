# Prints the seconds that rpart takes to grow a tree and cross-validate it, at its best.
# The file's columns that start with "c" are categories, and the last is the class.
library(rpart)
data <- read.csv(commandArgs(TRUE)[1], na.strings = "")
for (name in grep("^c", names(data), value = TRUE)) data[[name]] <- factor(data[[name]])
control <- rpart.control(cp = 0, minsplit = 4, minbucket = 2, xval = 10)
times <- c()
while (sum(times) < 1 || (length(times) < 3 && sum(times) < 3)) {
  start <- Sys.time()
  rpart(class ~ ., data, method = "class", control = control)
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}
cat(min(times))
