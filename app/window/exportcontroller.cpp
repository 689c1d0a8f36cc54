#include "app/window/exportcontroller.h"

#include "app/files.h"
#include "app/window/filecontroller.h"
#include "app/window/stage.h"
#include "app/window/workspace.h"
#include "views/export/exporters.h"
#include "views/widgets/appearance.h"
#include "views/widgets/transport.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMimeData>
#include <QScopeGuard>

namespace coalescope {

ExportController::ExportController(Workspace& workspace, Stage& stage, QWidget* window)
    : QObject(window)
    , m_workspace(workspace)
    , m_stage(stage)
    , m_window(window)
{
}

std::optional<FigureSource> ExportController::pictureOnShow()
{
    std::optional<FigureSource> source = m_stage.figure();
    if (!source)
        emit m_workspace.view.message("There is no picture to export.");
    return source;
}

FigureOptions ExportController::optionsOnShow() const
{
    FigureOptions options{.parts = {.titleText = qt(m_workspace.evaluator.scenario().title)},
                          .theme = themeOf(m_window).kind};
    if (const auto step = static_cast<int>(std::ceil(m_stage.transport().time()));
        step < m_stage.transport().lastStep())
        options.steps = {step};
    return options;
}

void ExportController::exportAs(FigureFormat format)
{
    if (const auto source = pictureOnShow())
        write(*source, format, optionsOnShow());
}

void ExportController::write(const FigureSource& source, FigureFormat format, const FigureOptions& options)
{
    const QString ending = figureEndings.at(static_cast<std::size_t>(format));
    QFileDialog dialog(m_window, "Export the figure", lastFolder(),
                       QString("%1 files (*.%2)").arg(ending.toUpper(), ending));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(ending);
    dialog.selectFile("figure." + ending);
    if (dialog.exec() != QDialog::Accepted)
        return;
    const QString path = dialog.selectedFiles().front();
    try {
        QApplication::setOverrideCursor(Qt::WaitCursor);
        const auto restore = qScopeGuard(QApplication::restoreOverrideCursor);
        writeFileSafely(
            path, exportFigure(source, figureFormatOf(path).value_or(format), options, QFileInfo(path).absolutePath()));
        rememberFolder(path);
        emit m_workspace.view.message("Exported " + QDir::toNativeSeparators(path));
    } catch (const InputError& error) {
        showRefusal(m_window, "The figure could not be exported.", error);
    }
}

void ExportController::copyPicture()
{
    const auto source = pictureOnShow();
    if (!source)
        return;
    auto data = std::make_unique<QMimeData>();
    data->setImageData(toImage(stillOf(*source, optionsOnShow()), {}));
    data->setData("image/svg+xml", exportFigure(*source, FigureFormat::Svg, optionsOnShow()));
    QApplication::clipboard()->setMimeData(data.release());
    emit m_workspace.view.message("The picture is on the clipboard.");
}

} // namespace coalescope
