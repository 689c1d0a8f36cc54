# What is installed, and the Debian package. GPUs, lessons and icons are compiled in, so the program may stand anywhere.
include(GNUInstallDirs)
set(app_id org.coalescope.Coalescope)
set(doc_dir ${CMAKE_INSTALL_DATADIR}/doc/coalescope)

install(TARGETS coalescope)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CONTRIBUTING.md ${PROJECT_SOURCE_DIR}/LICENSE
    desktop/copyright DESTINATION ${doc_dir})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${doc_dir} FILES_MATCHING REGEX "\\.(md|png|svg|gif)$")

if(UNIX AND NOT APPLE)
    install(FILES desktop/${app_id}.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES desktop/${app_id}.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
    install(FILES desktop/${app_id}.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
    install(FILES icons/coalescope.svg
        DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps RENAME ${app_id}.svg)
endif()

if(UNIX AND NOT CMAKE_CROSSCOMPILING)
    # Written while installing, so that it is there however the program was built.
    set(man_page ${CMAKE_CURRENT_BINARY_DIR}/coalescope.1.gz)
    install(CODE "
        set(PROGRAM \"$<TARGET_FILE:coalescope>\")
        set(VERSION ${PROJECT_VERSION})
        set(OUTPUT \"${man_page}\")
        include(\"${CMAKE_CURRENT_SOURCE_DIR}/desktop/manpage.cmake\")")
    install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME coalescope)
set(CPACK_PACKAGE_CONTACT "The Coalescope developers" CACHE STRING "The maintainer named in the package")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_DESCRIPTION "Lay out which thread touches which address, paste a CUDA kernel or load a
trace, and watch the access become segments, cache lines, sectors and
shared-memory bank passes on any GPU generation. No GPU is needed.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, which dpkg-shlibdeps cannot see: the display and SVG plugins, and the figures' fonts.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-svg-plugins | libqt6svg6 (<< 6.7), fonts-inter, fonts-jetbrains-mono")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS qt6-wayland)
include(CPack)
