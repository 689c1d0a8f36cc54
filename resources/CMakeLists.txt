# What is installed, and the Debian package. GPUs, lessons and icons are compiled in, so the program may stand anywhere.
include(GNUInstallDirs)
set(app_id org.coalescope.Coalescope)

if(WIN32)
    install(TARGETS coalescope coalescope_console DESTINATION .)
    set(doc_dir manual)
elseif(APPLE)
    install(TARGETS coalescope BUNDLE DESTINATION .)
    set(doc_dir Coalescope.app/Contents/Resources/manual)
else()
    install(TARGETS coalescope)
    set(doc_dir ${CMAKE_INSTALL_DATADIR}/doc/coalescope)
endif()
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CONTRIBUTING.md ${PROJECT_SOURCE_DIR}/LICENSE
    DESTINATION ${doc_dir})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${doc_dir} FILES_MATCHING REGEX "\\.(md|png|svg|gif)$")

# The downloads for these two are made by the scripts in `packaging`.
if(WIN32 OR APPLE)
    return()
endif()

install(FILES desktop/${app_id}.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES desktop/${app_id}.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES desktop/${app_id}.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES icons/coalescope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps RENAME ${app_id}.svg)

if(NOT CMAKE_CROSSCOMPILING)
    # Written while installing, so that it is there however the program was built.
    set(man_page ${CMAKE_CURRENT_BINARY_DIR}/coalescope.1.gz)
    install(CODE "
        set(PROGRAM \"$<TARGET_FILE:coalescope>\")
        set(VERSION ${PROJECT_VERSION})
        set(OUTPUT \"${man_page}\")
        include(\"${CMAKE_CURRENT_SOURCE_DIR}/desktop/manpage.cmake\")")
    install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

# A package must name an address. This one is reserved for reaching nobody, so whoever publishes it gives their own.
set(CPACK_PACKAGE_CONTACT "The Coalescope developers <maintainer@coalescope.invalid>" CACHE STRING
    "The maintainer named in the Debian package")
string(TIMESTAMP package_date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(packaging/debian/changelog.in changelog @ONLY)
execute_process(COMMAND gzip -9nc ${CMAKE_CURRENT_BINARY_DIR}/changelog
    OUTPUT_FILE ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz COMMAND_ERROR_IS_FATAL ANY)
install(FILES packaging/debian/copyright ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz DESTINATION ${doc_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME coalescope)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_DESCRIPTION "Lay out which thread touches which address, paste a CUDA kernel or load a
trace, and watch the access become segments, cache lines, sectors and
shared-memory bank passes on any GPU generation. No GPU is needed.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, which dpkg-shlibdeps cannot see: the display plugins, and the figures' fonts.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-inter, fonts-jetbrains-mono")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS qt6-wayland)
include(CPack)
