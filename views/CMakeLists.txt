find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport)
find_package(GIF 5.1 REQUIRED)
include(qcustomplot.cmake)

qt_add_resources(resource_sources ${PROJECT_SOURCE_DIR}/resources/resources.qrc)
set_source_files_properties(${resource_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_AUTOGEN ON)

add_library(coalescope_views STATIC ${resource_sources})
set_target_properties(coalescope_views PROPERTIES AUTOMOC ON)
target_link_libraries(coalescope_views
    PUBLIC coalescope_model Qt6::Widgets Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6
    PRIVATE GIF::GIF)

# Qt's headers take longer to precompile than any folder takes to compile, so the app uses this copy too.
coalescope_precompile(coalescope_views <QtWidgets>)

coalescope_folder(coalescope_views scene
    markup.cpp page.cpp palette.cpp scene.cpp scenepainter.cpp sketch.cpp theme.cpp)
coalescope_folder(coalescope_views figures/request
    bankdiagram.cpp figure.cpp lanerow.cpp linerowsdiagram.cpp memorystrip.cpp picture.cpp rowlayout.cpp
    stripdiagram.cpp tilebits.cpp tilediagram.cpp tilegrids.cpp tooltip.cpp)
coalescope_folder(coalescope_views figures/launch
    arraygrid.cpp arraylayout.cpp cellaxis.cpp launchmaps.cpp launchmoment.cpp launchview.cpp memoryrow.cpp
    panelframe.cpp)
coalescope_folder(coalescope_views figures/tile layoutgridview.cpp)
coalescope_folder(coalescope_views figures/caches cachebands.cpp cachemoment.cpp cacheview.cpp)
coalescope_folder(coalescope_views figures/banks bankmapview.cpp)
coalescope_folder(coalescope_views figures/notes bubbles.cpp freespace.cpp notetargets.cpp)
coalescope_folder(coalescope_views figures viewtypes.cpp worksheet.cpp)
coalescope_folder(coalescope_views export
    figureexport.cpp figuresize.cpp gifstream.cpp gifwriter.cpp paintedformats.cpp svgelement.cpp svgwriter.cpp
    tikzwriter.cpp)
coalescope_folder(coalescope_views web framepacker.cpp html.cpp player.cpp webpages.cpp)
coalescope_folder(coalescope_views formats figureformats.cpp)
coalescope_folder(coalescope_views controls appearance.cpp controls.cpp fold.cpp)
coalescope_folder(coalescope_views charts chart.cpp generationchart.cpp scenerecorder.cpp sweepchart.cpp tracechart.cpp)
coalescope_folder(coalescope_views widgets/editors codeeditor.cpp cudahighlighter.cpp hanginglayout.cpp sourceedit.cpp)
coalescope_folder(coalescope_views widgets/picture
    focusring.cpp positionbar.cpp requestcanvas.cpp sceneview.cpp transport.cpp)
coalescope_folder(coalescope_views widgets/inputs
    accesskindform.cpp architecturedialog.cpp contentseditor.cpp gpupicker.cpp lanespanel.cpp lanetablemodel.cpp
    launchmapview.cpp parametersliders.cpp patternpanel.cpp shapeseditor.cpp tilepanel.cpp tileuselist.cpp)
coalescope_folder(coalescope_views widgets/results
    accesstable.cpp exportdialog.cpp figureform.cpp framingform.cpp glossarylabel.cpp layoutcode.cpp reasonpanel.cpp
    tracetree.cpp)
