// The command line. arguments.cpp holds the table of options, from which the help text is made. A command turns its
// arguments into a Scenario, the value that the window edits too, and asks the model and the views for the rest.

#pragma once

#include "app/cli/arguments.h"
#include "model/analysis/sweep.h"
#include "model/lessons/lesson.h"
#include "model/scenario/opening.h"
#include "model/workloads/workload.h"

namespace coalescope {

struct FigureOptions;
struct FigureSource;

enum ExitStatus { Done = 0, Refused = 1, WrongUsage = 2, CheckFailed = 3 };

// Each throws UsageError and InputError.
ExitStatus runAnalyze(const Arguments& arguments);
ExitStatus runRender(const Arguments& arguments);
ExitStatus runSweepCommand(const Arguments& arguments);
ExitStatus runAdvise(const Arguments& arguments);
ExitStatus runLayout(const Arguments& arguments);
ExitStatus runVerify(const Arguments& arguments);
ExitStatus runAssign(const Arguments& arguments);
ExitStatus runGrade(const Arguments& arguments);
ExitStatus runExamples(const Arguments& arguments);
ExitStatus runArchs(const Arguments& arguments);

ExitStatus renderWorksheet(const Arguments& arguments);
ExitStatus renderLessonPage(const Lesson& lesson, const Arguments& arguments);
ExitStatus renderCourse(const Arguments& arguments);

bool namesAnInput(const Arguments& arguments);
/// The lesson that the input is, if it is one.
std::optional<Lesson> lessonOf(const Arguments& arguments);
/// From 0. Refuses a page that the lesson does not have.
int pageOf(const Arguments& arguments, const Lesson& lesson);
/// The input with the options laid over it. Several GPUs make a comparison, if `mayCompare`.
Opened openArguments(const Arguments& arguments, bool mayCompare = false);
/// The same with its further panes, their titles and its framing.
Opened openFigure(const Arguments& arguments);
/// --type, --shape and --base.
void applyTileOptions(TileInput& tile, const Arguments& arguments);
/// Refuses a --set name that the input does not have.
std::shared_ptr<const Workload> prepareChecked(const Scenario& scenario, const Arguments& arguments);

/// Starts Qt without a display, as drawing needs fonts.
void startOffscreen();
FigureOptions figureOptionsOf(const Arguments& arguments);
/// Checks -o before any long work is done.
QString outputPathOf(const Arguments& arguments);
/// Writes the file, or with --check compares it.
ExitStatus deliver(const QString& path, const QByteArray& bytes, const Arguments& arguments);
ExitStatus writeFigure(const FigureSource& source, const FigureOptions& options, const QString& path,
                       const Arguments& arguments);
/// Those of --vary: none, one or two.
std::vector<SweepAxis> axesOf(const Arguments& arguments);

/// Both take UTF-8, and write the same bytes on every system.
void printOut(std::string_view text);
void printError(std::string_view text);
void printWarnings(const std::vector<Diagnostic>& warnings);

/// Shows progress on standard error while it lives, if that is a terminal.
class TerminalProgress {
public:
    TerminalProgress() = default;
    Q_DISABLE_COPY_MOVE(TerminalProgress)
    ~TerminalProgress();

    Job job();

private:
    bool m_shown = false;
};

} // namespace coalescope
