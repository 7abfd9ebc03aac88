cmake_minimum_required(VERSION 3.22)
project(main LANGUAGES CXX C)
include(FetchContent)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

add_executable(${PROJECT_NAME} ${PROJECT_NAME}.cpp)
target_compile_features(${PROJECT_NAME} PRIVATE cxx_std_17)
# The expression keeps Visual Studio from adding a folder for each configuration.
set_target_properties(${PROJECT_NAME} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_BINARY_DIR}>")
if(MSVC)
    target_compile_options(${PROJECT_NAME} PRIVATE /utf-8 /bigobj)
    target_compile_definitions(${PROJECT_NAME} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
else()
    target_compile_options(${PROJECT_NAME} PRIVATE -Wall -Wextra)
endif()

# The newest installed SEAL 4 from 4.1 on. Each answers only to its own minor version.
foreach(minor RANGE 20 1 -1)
    if(NOT SEAL_FOUND)
        find_package(SEAL 4.${minor} QUIET)
    endif()
endforeach()
if(SEAL_FOUND AND SEAL_VERSION VERSION_LESS 4.4)
    message(STATUS "SEAL ${SEAL_VERSION} lacks the security update of 4.4. To fetch 4.4.3 instead, "
        "add -DCMAKE_DISABLE_FIND_PACKAGE_SEAL=ON.")
endif()

if(TARGET SEAL::seal)
    target_link_libraries(${PROJECT_NAME} PRIVATE SEAL::seal)
elseif(TARGET SEAL::seal_shared)
    target_link_libraries(${PROJECT_NAME} PRIVATE SEAL::seal_shared)
else()
    # The code needs neither compression nor the Guidelines Support Library.
    foreach(feature SEAL_BUILD_DEPS SEAL_USE_MSGSL SEAL_USE_ZLIB SEAL_USE_ZSTD)
        set(${feature} OFF CACHE BOOL "")
    endforeach()
    FetchContent_Declare(
        seal
        GIT_REPOSITORY https://github.com/microsoft/SEAL.git
        GIT_TAG v4.4.3
        GIT_SHALLOW TRUE)
    FetchContent_MakeAvailable(seal)
    target_link_libraries(${PROJECT_NAME} PRIVATE seal)
endif()
