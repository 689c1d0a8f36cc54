#include "app/window/files/exportcontroller.h"

#include "app/session/document/recentfiles.h"
#include "app/session/document/safefile.h"
#include "app/session/document/workspace.h"
#include "app/session/files/sourceexport.h"
#include "app/session/teaching/classfiles.h"
#include "app/window/dialogs/dialogs.h"
#include "app/window/stage/stage.h"
#include "model/lessons/assignment.h"
#include "model/lessons/slidersolution.h"
#include "model/text/wording.h"
#include "views/charts/chart.h"
#include "views/controls/appearance.h"
#include "views/export/exporters.h"
#include "views/figures/worksheet.h"
#include "views/formats/figureformats.h"
#include "views/web/player.h"
#include "views/web/webpages.h"
#include "views/widgets/picture/transport.h"
#include "views/widgets/results/exportdialog.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMimeData>
#include <QProgressDialog>
#include <QScopeGuard>

namespace coalescope {

namespace {

/// Drawing needs the window's thread, so the dialog handles events between the frames. Throws Cancelled.
template <typename Work>
auto withProgress(FigureOptions options, QWidget* window, Work work)
{
    constexpr int progressSteps = 1000;
    QProgressDialog dialog("Drawing the frames…", "Cancel", 0, progressSteps, window);
    dialog.setObjectName("Export progress");
    dialog.setWindowTitle("Export");
    dialog.setWindowModality(Qt::WindowModal);
    dialog.setMinimumDuration(0);
    std::atomic<bool> cancelled = false;
    options.job = {&cancelled, [&](double fraction) {
                       dialog.setValue(static_cast<int>(fraction * progressSteps));
                       QCoreApplication::processEvents();
                       cancelled = dialog.wasCanceled();
                   }};
    return work(options);
}

/// What was set up in the dialog belongs to the scenario, whether or not a file was written.
void takeFraming(Scenario& scenario, Scenario framed)
{
    scenario.framing = framed.framing;
    for (std::size_t pane = 0;
         scenario.comparison.size() == framed.comparison.size() && pane <= framed.comparison.size(); ++pane)
        *paneLabelsOf(scenario)[pane] = *paneLabelsOf(framed)[pane];
}

} // namespace

ExportController::ExportController(Workspace& workspace, Stage& stage, QWidget* window)
    : QObject(window)
    , m_workspace(workspace)
    , m_stage(stage)
    , m_window(window)
    , m_prompts(window)
{
}

std::optional<FigureSource> ExportController::pictureOnShow()
{
    std::optional<FigureSource> source = m_stage.figure();
    if (!source)
        emit m_workspace.view.message("There is no picture to export.");
    if (source && m_workspace.view.costHidden()) {
        source->sceneAt = [plain = source->sceneAt](PictureState state, const FigureParts& parts, const Theme& theme,
                                                    const QSizeF& room) {
            state.hideCost = true;
            return plain(state, parts, theme, room);
        };
    }
    return source;
}

FigureOptions ExportController::optionsOnShow() const
{
    FigureOptions options{.parts = {.titleText = qt(m_workspace.evaluator.scenario().title)},
                          .theme = themeOf(m_window).kind};
    if (const auto step = static_cast<int>(std::ceil(m_stage.transport().time()));
        step < m_stage.transport().lastStep() && !m_stage.playsRequests())
        options.steps = {step};
    return options;
}

void ExportController::exportAs(const FigureFormat& format)
{
    const auto source = pictureOnShow();
    if (!source)
        return;
    FigureOptions options = optionsOnShow();
    if (format.isInteractive)
        options = {.parts = options.parts, .followsScheme = true, .sliders = usualSliders(*source)};
    write(*source, format, options);
}

void ExportController::showDialog(const std::vector<Chart*>& charts)
{
    const auto picture = pictureOnShow();
    if (!picture)
        return;
    std::vector<NamedFigure> figures{{"The picture", *picture}};
    for (Chart* chart : charts) {
        if (chart && chart->isVisible())
            figures.push_back({chart->title(), chartFigure(*chart, *picture->scenario)});
    }
    FigureOptions options = optionsOnShow();
    options.sliders = usualSliders(*picture);
    ExportDialog dialog(std::move(figures), options, m_window);
    if (m_lastSettings)
        dialog.setSettings(*m_lastSettings);
    const bool isAccepted = dialog.exec() == QDialog::Accepted;
    m_lastSettings = dialog.settings();
    m_workspace.document.apply(
        {"Set up the figure", [&](Scenario& scenario) { takeFraming(scenario, dialog.scenario()); }});
    if (isAccepted)
        write(dialog.source(), dialog.format(), dialog.options());
}

void ExportController::exportWorksheet(const Lesson& lesson, WorksheetParts parts)
{
    write(parts.tasks ? "worksheet.pdf" : "answer key.pdf",
          [&](const QString&) { return toPdf(composeWorksheet(lesson, Theme::of(Theme::Kind::Light), parts), {}); });
}

void ExportController::exportLessonPage(const Lesson& lesson)
{
    write(lesson.isAssignment ? "assignment.html" : "lesson.html", [&](const QString&) {
        return withProgress({.followsScheme = true}, m_window, std::bind_front(lessonPage, lesson));
    });
}

void ExportController::exportAssignment(const Lesson& lesson)
{
    if (const QString path = saveAssignment(lesson, m_prompts); !path.isEmpty())
        emit m_workspace.view.message("Exported " + QDir::toNativeSeparators(path));
}

void ExportController::exportAssignmentPage(const Lesson& lesson)
{
    std::optional<Lesson> assignment;
    std::vector<std::string> pages;
    attempt([&] {
        assignment = assignmentOf(lesson);
        for (int number = 1; const LessonPage& page : assignment->pages) {
            if (!page.challenge.empty() && slidersThatSolve(page).empty())
                pages.push_back(std::to_string(number));
            ++number;
        }
    });
    if (!assignment)
        return;
    const QString warning = QString("No slider solves %1 %2, so students need the program for that.")
                                .arg(pages.size() > 1 ? "pages" : "page", qt(listed(pages)));
    if (pages.empty() || m_prompts.ask(warning, "&Export anyway", "&Cancel", {}) == Answer::Yes)
        exportLessonPage(*assignment);
}

void ExportController::exportCourse()
{
    const QString folder = QFileDialog::getExistingDirectory(m_window, "A folder for the course's pages", lastFolder());
    if (folder.isEmpty())
        return;
    if (QDir(folder).exists("index.html")
        && m_prompts.ask("This folder has an index.html already.", "&Replace it", "&Cancel", {}) != Answer::Yes)
        return;
    attempt([&] {
        for (const auto& [name, bytes] : withProgress({.followsScheme = true}, m_window, coursePages))
            writeFileSafely(QDir(folder).filePath(name), bytes);
        emit m_workspace.view.message("Exported. Open index.html in " + QDir::toNativeSeparators(folder));
    });
}

void ExportController::exportSource()
{
    const UserInput input = m_workspace.document.scenario().input;
    // The name may come from a stranger's scenario, so only that of a source file is suggested.
    const QFileInfo file(qt(input.sourcePath));
    const bool source = QStringList{"cu", "cuh", "hip", "cpp", "h", "hpp"}.contains(file.suffix());
    const ExportedSource exported = sourceForExport(input);
    if (!exported.valuesLeftOut.isEmpty()
        && m_prompts.ask("You have set values that the file will not hold: " + exported.valuesLeftOut.join(", ") + '.',
                         "&Export anyway", "&Cancel", {})
            != Answer::Yes)
        return;
    write(source ? file.completeBaseName() + "-edited." + file.suffix() : "kernel.cu",
          [&](const QString&) { return exported.text.toUtf8(); });
}

void ExportController::write(const FigureSource& source, const FigureFormat& format, const FigureOptions& options)
{
    write(QString("figure.") + format.ending, [&](const QString& path) {
        // The user may type the ending of another format.
        const FigureFormat* named = figureFormatOf(path);
        const FigureFormat& chosen = named ? *named : format;
        if (chosen.isAnimation || chosen.isInteractive)
            return withProgress(options, m_window,
                                [&](const FigureOptions& watched) { return exportFigure(source, chosen, watched); });
        return exportFigure(source, chosen, options, QFileInfo(path).absolutePath());
    });
}

void ExportController::write(const QString& suggestion, const std::function<QByteArray(const QString&)>& produce)
{
    const QString path = m_prompts.askWhereToSave("Export", suggestion);
    if (path.isEmpty())
        return;
    attempt([&] {
        writeFileSafely(path, produce(path));
        emit m_workspace.view.message("Exported " + QDir::toNativeSeparators(path));
    });
}

void ExportController::attempt(const std::function<void()>& work)
{
    try {
        QApplication::setOverrideCursor(Qt::WaitCursor);
        const auto restore = qScopeGuard(QApplication::restoreOverrideCursor);
        work();
    } catch (const InputError& error) {
        m_prompts.showRefusal("This could not be exported.", error);
    } catch (const Cancelled&) {
        emit m_workspace.view.message("Nothing was exported.");
    } catch (const std::bad_alloc&) {
        m_prompts.showRefusal("This could not be exported.", InputError("There is not enough memory at this size"));
    }
}

void ExportController::copyPicture()
{
    const auto source = pictureOnShow();
    if (!source)
        return;
    attempt([&] {
        // Seen from its own folder, a trace's path tells nothing of this computer.
        const QString folder = QFileInfo(qt(m_workspace.evaluator.scenario().input.trace.path)).path();
        auto data = std::make_unique<QMimeData>();
        data->setImageData(toImage(stillOf(*source, optionsOnShow()), {}));
        data->setData("image/svg+xml", exportFigure(*source, figureFormat("svg"), optionsOnShow(), folder));
        QApplication::clipboard()->setMimeData(data.release());
        emit m_workspace.view.message("The picture is on the clipboard.");
    });
}

} // namespace coalescope
