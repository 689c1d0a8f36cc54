find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)

# What the user is working on. It links no widgets, so it cannot depend on a window.
add_library(coalescope_session STATIC)
set_target_properties(coalescope_session PROPERTIES AUTOMOC ON)
target_link_libraries(coalescope_session PUBLIC coalescope_model Qt6::Gui)

coalescope_folder(coalescope_session session/document
    document.cpp evaluator.cpp latestjob.cpp readings.cpp recentfiles.cpp safefile.cpp viewstate.h workspace.cpp)
coalescope_folder(coalescope_session session/teaching
    choicestext.cpp classfiles.cpp goalstext.cpp homework.cpp lessondraft.cpp lessonprogress.cpp lessonrun.cpp)
coalescope_folder(coalescope_session session/files
    autosaver.cpp filecontroller.cpp recoveryslot.cpp reloader.cpp sourceexport.cpp watchedfile.cpp)
coalescope_folder(coalescope_session session/compiler installedcompiler.cpp sourcecompiler.cpp)
coalescope_folder(coalescope_session session/whatif
    comparer.cpp fixsearch.cpp profilecheck.cpp sweeper.cpp tilebench.cpp)
coalescope_folder(coalescope_session session session.cpp)

# All the rest but main(), so that the tests can drive the same window and commands.
add_library(coalescope_app STATIC)
set_target_properties(coalescope_app PROPERTIES AUTOMOC ON)
target_link_libraries(coalescope_app PUBLIC coalescope_session coalescope_views)
target_compile_definitions(coalescope_app PUBLIC COALESCOPE_VERSION="${PROJECT_VERSION}")
if(COALESCOPE_PRECOMPILE)
    target_precompile_headers(coalescope_app REUSE_FROM coalescope_views)
endif()

coalescope_folder(coalescope_app cli
    analyzecommand.cpp arguments.cpp figureoptions.cpp framingoptions.cpp homeworkcommands.cpp inputoptions.cpp
    layoutcommand.cpp listcommands.cpp rendercommand.cpp renderlesson.cpp terminal.cpp verifycommand.cpp
    whatifcommands.cpp)
coalescope_folder(coalescope_app window/dialogs dialogs.cpp)
coalescope_folder(coalescope_app window/stage drawingkeeper.cpp stage.cpp)
coalescope_folder(coalescope_app window/inputs
    inputpage.cpp inputside.cpp kernelpage.cpp lanespage.cpp launchsection.cpp patternpage.cpp readingsbar.cpp
    sourcepane.cpp tilepage.cpp tracepage.cpp)
coalescope_folder(coalescope_app window/whatif
    comparepage.cpp fixlist.cpp layoutspage.cpp rewritedialog.cpp sweeppage.cpp)
coalescope_folder(coalescope_app window/results
    drawer.cpp playbackbar.cpp profilepage.cpp reasonside.cpp totalspage.cpp tracechartpage.cpp)
coalescope_folder(coalescope_app window/teaching
    gallery.cpp gradedialog.cpp lessonbar.cpp lessonbuilder.cpp presenter.cpp speakernotes.cpp)
coalescope_folder(coalescope_app window/files exportcontroller.cpp opendialogs.cpp)
coalescope_folder(coalescope_app window/help
    manualpages.cpp manualstyle.cpp manualview.cpp manualwindow.cpp welcomebar.cpp)
coalescope_folder(coalescope_app window/shell mainwindow.cpp menus.cpp themechoice.cpp)
coalescope_folder(coalescope_app . windowcommand.cpp)

# The Help menu shows these, so the program needs no file beside it.
file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/figures/*.png)
qt_add_resources(coalescope_app manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR}
    FILES ${manual} ${PROJECT_SOURCE_DIR}/CONTRIBUTING.md)

add_executable(coalescope main.cpp)
target_link_libraries(coalescope PRIVATE coalescope_app)
# The target that serves the command line.
set(COALESCOPE_COMMAND_TARGET coalescope PARENT_SCOPE)
if(WIN32)
    include(${PROJECT_SOURCE_DIR}/resources/packaging/windows/programs.cmake)
elseif(APPLE)
    set(icon ${PROJECT_SOURCE_DIR}/resources/icons/coalescope.icns)
    target_sources(coalescope PRIVATE ${icon})
    set_source_files_properties(${icon} PROPERTIES MACOSX_PACKAGE_LOCATION Resources)
    set_target_properties(coalescope PROPERTIES
        OUTPUT_NAME Coalescope
        MACOSX_BUNDLE ON
        MACOSX_BUNDLE_BUNDLE_VERSION ${PROJECT_VERSION}
        MACOSX_BUNDLE_INFO_PLIST ${PROJECT_SOURCE_DIR}/resources/packaging/macos/Info.plist.in)
endif()
