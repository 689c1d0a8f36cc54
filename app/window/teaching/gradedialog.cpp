#include "app/window/teaching/gradedialog.h"

#include "app/session/document/recentfiles.h"
#include "app/session/teaching/classfiles.h"
#include "model/lessons/gradetext.h"
#include "model/scenario/opening.h"
#include "model/text/wording.h"
#include "views/controls/controls.h"
#include "views/scene/qttext.h"
#include "views/scene/theme.h"

#include <QAbstractItemView>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QList>
#include <QPushButton>
#include <QRegularExpression>
#include <QSizePolicy>
#include <QStandardItem>
#include <QStandardItemModel>
#include <QTableView>
#include <QVBoxLayout>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

void showRows(QTableView* table, const TextRows& rows)
{
    auto* model = static_cast<QStandardItemModel*>(table->model());
    model->clear();
    for (const std::vector<std::string>& row : rows) {
        QList<QStandardItem*> items;
        for (const std::string& cell : row)
            items << new QStandardItem(qt(cell).simplified());
        if (&row != &rows.front())
            model->appendRow(items);
        for (int column = 0; &row == &rows.front() && column < items.size(); ++column)
            model->setHorizontalHeaderItem(column, items[column]);
    }
    table->resizeColumnsToContents();
    table->resizeRowsToContents();
}

} // namespace

GradeDialog::GradeDialog(const Lesson* lesson, QWidget* parent)
    : QDialog(parent)
    , m_lessonName(makeLabel({}))
    , m_folderName(makeLabel({}))
    , m_status(makeParagraph("Grading status", "note"))
    , m_students(makeTable("Students"))
    , m_shares(makeTable("Tasks"))
    , m_save(makeButton("Save as CSV…"))
{
    setWindowTitle("Grade hand-ins");
    if (lesson && !lesson->isAssignment)
        m_lesson = *lesson;
    QPushButton* chooseLessonFile = makeButton("Lesson…", "Your own copy, which has the answers");
    QPushButton* chooseHandIns = makeButton("Hand-ins…", "The folder with the students' files");
    QPushButton* close = makeButton("Close");
    m_save->setProperty("role", "primary");
    for (QTableView* table : {m_students, m_shares}) {
        table->setModel(new QStandardItemModel(table));
        table->setEditTriggers(QAbstractItemView::NoEditTriggers);
        table->horizontalHeader()->setStretchLastSection(true);
        table->setWordWrap(true);
    }
    for (QLabel* name : {m_lessonName, m_folderName})
        name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    QVBoxLayout* column = makeColumn(this, metrics::panelPadding);
    QHBoxLayout* choices = makeRow({chooseLessonFile, m_lessonName, chooseHandIns, m_folderName});
    choices->setStretch(1, 1);
    choices->setStretch(3, 1);
    column->addLayout(choices);
    column->addWidget(m_status);
    column->addWidget(m_students, 2);
    column->addWidget(m_shares, 1);
    column->addLayout(makeRow({nullptr, close, m_save}));
    resize(960, 580);

    connect(chooseLessonFile, &QPushButton::clicked, this, &GradeDialog::chooseLesson);
    connect(chooseHandIns, &QPushButton::clicked, this, &GradeDialog::chooseFolder);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_save, &QPushButton::clicked, this, [this] {
        if (const QString path = saveGrades(*m_book, m_prompts); !path.isEmpty())
            m_status->setText("The grades are saved as " + QFileInfo(path).fileName() + '.');
    });
    connect(&m_job, &LatestJob::failed, this,
            [this](const InputError& error) { showBook({}, qt(capitalized(error.what())) + '.'); });
    grade();
}

void GradeDialog::chooseLesson()
{
    const QString path = QFileDialog::getOpenFileName(this, "The lesson, with its answers", lastFolder());
    if (path.isEmpty())
        return;
    try {
        std::optional<Lesson> lesson = openLesson(inputAt(path.toStdString()));
        if (!lesson)
            throw InputError("this is no lesson", {path.toStdString()});
        m_lesson = std::move(lesson);
        grade();
    } catch (const InputError& error) {
        m_prompts.showRefusal("This could not be opened.", error);
    }
}

void GradeDialog::chooseFolder()
{
    if (const QString path = QFileDialog::getExistingDirectory(this, "The folder of hand-ins", lastFolder());
        !path.isEmpty()) {
        m_folder = path;
        grade();
    }
}

void GradeDialog::grade()
{
    m_lessonName->setText(m_lesson ? qt(m_lesson->title) : QString());
    m_folderName->setText(QDir(m_folder).dirName().remove(QRegularExpression("^\\.$")));
    if (!m_lesson || m_folder.isEmpty())
        return showBook({}, "Choose the lesson that the assignment was made from, and the folder of hand-ins.");
    showBook({}, "Grading…");
    m_job.start([this, lesson = *m_lesson, folder = m_folder.toStdString()](const Job& job,
                                                                            const LatestJob::Post& post) {
        Gradebook book = gradeHandIns(lesson, handInFilesIn({folder}), {job.cancel});
        for (Grade& grade : book.grades)
            grade.file = QDir(qt(folder)).relativeFilePath(qt(grade.file)).toStdString();
        post([this, book] {
            showBook(book, QString("%1 of %2 graded.").arg(book.graded()).arg(qt(counted(book.grades.size(), "file"))));
        });
    });
}

void GradeDialog::showBook(std::optional<Gradebook> book, const QString& status)
{
    m_book = std::move(book);
    m_status->setText(status);
    m_save->setEnabled(m_book.has_value());
    showRows(m_students, m_book ? gradeRows(*m_book) : TextRows());
    // The remark explains the total, so it must not lie out of sight behind many pages.
    if (QHeaderView* header = m_students->horizontalHeader(); m_book) {
        constexpr int afterTotal = 3;
        const int remark = header->count() - 1;
        header->moveSection(remark, afterTotal);
        header->resizeSection(remark, std::min(header->sectionSize(remark), width() / 3));
        m_students->resizeRowsToContents();
    }
    showRows(m_shares, m_book ? shareRows(*m_book) : TextRows());
}

} // namespace coalescope
