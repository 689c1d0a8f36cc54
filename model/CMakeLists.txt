find_package(nlohmann_json 3.10 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(ZLIB REQUIRED)
# Not every distribution ships the CMake packages of these two.
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY NAMES zstd libzstd REQUIRED)

# The model has no Qt, so its data files are compiled in as byte arrays.
file(GLOB_RECURSE data_files CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/resources/architectures/*.json
    ${PROJECT_SOURCE_DIR}/resources/compiler/*
    ${PROJECT_SOURCE_DIR}/resources/lessons/*)
set(embedded ${PROJECT_BINARY_DIR}/generated/embeddeddata.cpp)
add_custom_command(OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/resources "-DFILES=${data_files}" -DOUTPUT=${embedded}
        -P ${PROJECT_SOURCE_DIR}/resources/embed.cmake
    DEPENDS ${data_files} ${PROJECT_SOURCE_DIR}/resources/embed.cmake
    VERBATIM)
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(coalescope_model STATIC ${embedded})
target_link_libraries(coalescope_model
    PUBLIC coalescope_options fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE Threads::Threads ${LIBLZMA_LIBRARIES} ${ZLIB_LIBRARIES} ${ZSTD_LIBRARY})
target_include_directories(coalescope_model SYSTEM PRIVATE
    ${LIBLZMA_INCLUDE_DIRS} ${ZLIB_INCLUDE_DIRS} ${ZSTD_INCLUDE_DIR} ${UTFCPP_INCLUDE_DIR})
coalescope_precompile(coalescope_model)

coalescope_folder(coalescope_model support diagnostic.cpp error.cpp)
coalescope_folder(coalescope_model text csv.cpp dim3text.cpp encoding.cpp linediff.cpp textfile.cpp wording.cpp)
coalescope_folder(coalescope_model json dim3json.cpp jsonfield.cpp jsonparser.cpp)
coalescope_folder(coalescope_model memory
    architecture.cpp architecturefile.cpp cachemodel.cpp catalog.cpp countcache.cpp elementtype.cpp gpunames.cpp
    launchlimits.cpp metrics.cpp request.cpp rules.cpp)
coalescope_folder(coalescope_model relayout relayout.cpp swizzle.cpp)
coalescope_folder(coalescope_model explain
    bankdiagnosis.cpp diagnosis.cpp keyfigures.cpp steps.cpp transferdiagnosis.cpp)
coalescope_folder(coalescope_model program/ir
    builder.cpp buildercontrol.cpp buildervariables.cpp kernel.cpp launchline.cpp parameters.cpp scalar.cpp source.cpp)
coalescope_folder(coalescope_model program/passes
    atomics.cpp doubts.cpp finish.cpp forwarding.cpp linearforms.cpp merge.cpp optimizer.cpp pitches.cpp sites.cpp)
coalescope_folder(coalescope_model program/proof
    difference.cpp equivalence.cpp term.cpp termmachine.cpp termmemory.cpp termstore.cpp)
coalescope_folder(coalescope_model program/run
    findings.cpp launch.cpp launchwork.cpp loopwatch.cpp machine.cpp machinelanes.cpp machinerequests.cpp shapes.cpp
    sharedvalues.cpp)
coalescope_folder(coalescope_model program/fold
    drift.cpp fold.cpp loopfolder.cpp tracker.cpp trackerarithmetic.cpp warpends.cpp)
coalescope_folder(coalescope_model frontends/layout
    cutealgebra.cpp cutereader.cpp cutevalue.cpp layoutcursor.cpp readlayout.cpp tilelayout.cpp tritonattribute.cpp
    tritonreader.cpp tritonshared.cpp tritonthreads.cpp writelayout.cpp)
coalescope_folder(coalescope_model frontends/ptx/syntax
    declarations.cpp module.cpp namescopes.cpp parser.cpp tokens.cpp)
coalescope_folder(coalescope_model frontends/ptx/semantics
    atomicrules.cpp bitinstructions.cpp copies.cpp effect.cpp fragments.cpp lanegroups.cpp numberinstructions.cpp
    operation.cpp thread.cpp warpinstructions.cpp)
coalescope_folder(coalescope_model frontends/ptx/flow
    flowgraph.cpp inliner.cpp pointers.cpp registeruses.cpp unroller.cpp)
coalescope_folder(coalescope_model frontends/ptx/lower
    accesses.cpp arguments.cpp arrays.cpp control.cpp lowering.cpp memoryvalues.cpp names.cpp registers.cpp
    signature.cpp sourcelines.cpp)
coalescope_folder(coalescope_model frontends/ptx compile.cpp kernelchoice.cpp)
coalescope_folder(coalescope_model frontends/cuda/syntax
    keywords.cpp lexer.cpp literal.cpp lookahead.cpp nodeviews.cpp opencl.cpp parsedeclaration.cpp parseexpression.cpp
    parselaunch.cpp parser.cpp parsestatement.cpp parsetype.cpp prelude.cpp tokencursor.cpp)
coalescope_folder(coalescope_model frontends/cuda/preprocess includes.cpp macros.cpp preprocessor.cpp)
coalescope_folder(coalescope_model frontends/cuda/context
    budget.cpp parametervalues.cpp reporter.cpp type.cpp typetable.cpp)
coalescope_folder(coalescope_model frontends/cuda/sema
    effects.cpp globals.cpp names.cpp overloads.cpp structs.cpp templates.cpp typeresolver.cpp)
coalescope_folder(coalescope_model frontends/cuda/storage
    arrays.cpp checkpoints.cpp contents.cpp dataflow.cpp memoryaccesses.cpp places.cpp unknowns.cpp)
coalescope_folder(coalescope_model frontends/cuda/lower
    calls.cpp constants.cpp conversions.cpp expressions.cpp identifiers.cpp initializers.cpp inliner.cpp loops.cpp
    lowering.cpp operators.cpp statements.cpp variables.cpp)
coalescope_folder(coalescope_model frontends/cuda/library
    atomicintrinsics.cpp coordinates.cpp copyintrinsics.cpp cudalibrary.cpp fragmentintrinsics.cpp groupintrinsics.cpp
    inlineptx.cpp integerintrinsics.cpp mathintrinsics.cpp memoryintrinsics.cpp namedconstants.cpp openclintrinsics.cpp
    warpintrinsics.cpp)
coalescope_folder(coalescope_model frontends/cuda/host
    entryarguments.cpp hostlaunch.cpp hostvalues.cpp launchers.cpp launchreader.cpp)
coalescope_folder(coalescope_model frontends/cuda compile.cpp kernelchoice.cpp)
coalescope_folder(coalescope_model inputs/lanes
    addresslist.cpp barelist.cpp decorations.cpp labelledlist.cpp listnumbers.cpp table.cpp tablelist.cpp)
coalescope_folder(coalescope_model inputs/trace/bytes bytesource.cpp decompress.cpp input.cpp)
coalescope_folder(coalescope_model inputs/trace/records reader.cpp recordcounter.cpp)
coalescope_folder(coalescope_model inputs/trace/formats
    accelsim.cpp accelsimline.cpp csvtrace.cpp cutracer.cpp formats.cpp nvbit.cpp requestfile.cpp rowassembler.cpp
    sass.cpp tracefiles.cpp)
coalescope_folder(coalescope_model inputs/trace
    chartbuilder.cpp chunkreader.cpp pipeline.cpp requestselector.cpp summary.cpp summarybuilder.cpp trace.cpp)
coalescope_folder(coalescope_model inputs/profile
    collector.cpp csvpages.cpp numbers.cpp profile.cpp sourcepage.cpp textpages.cpp)
coalescope_folder(coalescope_model inputs/tile
    placedtile.cpp threadvalues.cpp tileedits.cpp tilepresets.cpp tileuse.cpp)
coalescope_folder(coalescope_model inputs/triton tritoncache.cpp ttgir.cpp)
coalescope_folder(coalescope_model scenario
    arraycontents.cpp choice.cpp figurescenario.cpp framing.cpp headers.cpp inputforms.cpp inputjson.cpp laneedits.cpp
    opening.cpp pastedcode.cpp scenario.cpp scenariofile.cpp storedpaths.cpp tilejson.cpp)
coalescope_folder(coalescope_model workloads
    arrayshape.cpp findshapes.cpp inputtypes.cpp kernelinput.cpp kernelworkload.cpp lanesworkload.cpp relaidkernel.cpp
    report.cpp starters.cpp tileofarray.cpp tileworkload.cpp traceworkload.cpp workload.cpp)
coalescope_folder(coalescope_model analysis
    bankmap.cpp comparison.cpp differences.cpp launchreplay.cpp reportjson.cpp reporttext.cpp reuse.cpp storedshape.cpp
    sweep.cpp sweeptext.cpp tilestory.cpp touches.cpp unfollowed.cpp variations.cpp verify.cpp)
coalescope_folder(coalescope_model compiler messages.cpp order.cpp outline.cpp ptxcut.cpp sourceedits.cpp)
coalescope_folder(coalescope_model profile
    causes.cpp counters.cpp kernelnames.cpp prediction.cpp profilecomparison.cpp profilereport.cpp sourcerows.cpp)
coalescope_folder(coalescope_model advice/tiles derive.cpp layoutcosts.cpp layoutgrid.cpp)
coalescope_folder(coalescope_model advice/subject code.cpp edits.cpp sample.cpp subject.cpp uses.cpp)
coalescope_folder(coalescope_model advice/rewrites
    alignment.cpp axes.cpp patterns.cpp structshape.cpp structsize.cpp structsplit.cpp tile.cpp tilepadding.cpp
    widen.cpp)
coalescope_folder(coalescope_model advice advice.cpp candidates.cpp fix.cpp layout.cpp tilefixes.cpp)
coalescope_folder(coalescope_model lessons
    assignment.cpp course.cpp glossary.cpp gradetext.cpp grading.cpp lesson.cpp quantity.cpp slidersolution.cpp
    typedanswer.cpp)
