#pragma once

#include "app/window/dialogs/dialogs.h"
#include "views/export/figureexport.h"
#include "views/figures/worksheet.h"
#include "views/formats/figureformats.h"
#include "views/widgets/results/figureform.h"

#include <QObject>

namespace coalescope {

class Chart;
class Stage;
struct Lesson;
struct Workspace;

/// Writes what is on show to a file or the clipboard.
class ExportController : public QObject {
    Q_OBJECT

public:
    ExportController(Workspace& workspace, Stage& stage, QWidget* window);

    /// Offers the picture and these charts.
    void showDialog(const std::vector<Chart*>& charts);
    void exportWorksheet(const Lesson& lesson, WorksheetParts parts);
    void exportLessonPage(const Lesson& lesson);
    /// The students' copy of a lesson, for the program or for a browser.
    void exportAssignment(const Lesson& lesson);
    void exportAssignmentPage(const Lesson& lesson);
    void exportCourse();
    /// The kernel as it stands in the editor, with the fixes that were applied.
    void exportSource();
    void exportAs(const FigureFormat& format);
    /// As a bitmap and as SVG, for whichever the other program takes.
    void copyPicture();

private:
    std::optional<FigureSource> pictureOnShow();
    /// The theme, title and step that the window has now.
    FigureOptions optionsOnShow() const;
    void write(const FigureSource& source, const FigureFormat& format, const FigureOptions& options);
    /// Asks where, then writes what `produce` makes for that path.
    void write(const QString& suggestion, const std::function<QByteArray(const QString& path)>& produce);
    /// Says why, if the work fails.
    void attempt(const std::function<void()>& work);

    Workspace& m_workspace;
    Stage& m_stage;
    QWidget* m_window;
    DialogPrompts m_prompts;
    std::optional<FigureForm::Settings> m_lastSettings;
};

} // namespace coalescope
