cmake_minimum_required(VERSION 3.20)
project(Mine C)
find_package(mlgoc REQUIRED)
mlgo_add_advisors(Mine MODELS "${MODELS}")
