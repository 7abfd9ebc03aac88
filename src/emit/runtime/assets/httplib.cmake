# An installed cpp-httplib, known to CMake or to pkg-config. Without one, its header is fetched.
find_package(Threads REQUIRED)
find_package(httplib QUIET)
find_package(PkgConfig QUIET)
if(NOT httplib_FOUND AND PKG_CONFIG_FOUND)
    pkg_check_modules(system_httplib QUIET IMPORTED_TARGET cpp-httplib>=0.11)
endif()

if(system_httplib_FOUND)
    target_link_libraries(${PROJECT_NAME} PRIVATE PkgConfig::system_httplib Threads::Threads)
else()
    if(NOT httplib_FOUND)
        FetchContent_Declare(
            httplib
            GIT_REPOSITORY https://github.com/yhirose/cpp-httplib.git
            GIT_TAG v0.53.1
            GIT_SHALLOW TRUE)
        FetchContent_MakeAvailable(httplib)
    endif()
    target_link_libraries(${PROJECT_NAME} PRIVATE httplib::httplib Threads::Threads)
endif()
