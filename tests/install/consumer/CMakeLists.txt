cmake_minimum_required(VERSION 3.20)
project(consumer C)

find_package(unknot 0.1 REQUIRED)
add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE unknot::unknot)
