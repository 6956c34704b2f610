from railsim.analysis.story.stages import TUNING, Stages
from railsim.evolution import trainer
from railsim.evolution.runs.folder import LogRow
from railsim.evolution.runs.planning import plan_evolution
from railsim.scenarios.experiments.experiment import load_experiment


def log_of(generations):
    zeros = dict.fromkeys(LogRow.model_fields, 0)
    return [LogRow(**zeros | {"generation": number + 1}) for number in range(generations)]


def test_the_default_evolutions_lessons_are_named_after_what_they_add():
    experiment = load_experiment("human")
    (stages := Stages(experiment)).follow(log_of(experiment.evolution.generations))
    subjects = [stage.title.split(": ")[-1] for stage in stages.begun]
    assert subjects[:4] == ["stations", "speed limits", "red signals", "the horn"]
    assert stages.begun[-1] == (experiment.evolution.tuning.from_generation, TUNING)
    stages.follow(log_of(3))  # as after a kill
    assert stages.title_at(4).startswith("Lesson 1 of")


def test_an_evolution_with_one_lesson_has_no_stage_to_name(tiny_experiment):
    assert Stages(tiny_experiment).title_at(1) == ""


def test_a_lesson_that_begins_early_is_dated_as_the_trainer_gave_it(tiny_experiment, monkeypatch):
    lessons = [{"scenarios": 1}, {"scenarios": 1, "from_generation": 500}]
    experiment = tiny_experiment.varied(evolution={"lessons": lessons, "mastery_fitness": 0.5})
    given, begin = {}, trainer.Trainer._begin_training

    def note_lessons(self, crew):
        given[self.generation + 1] = 1 + max(x.lesson for x in self._exercises(self.generation))
        return begin(self, crew)

    monkeypatch.setattr(trainer.Trainer, "_begin_training", note_lessons)
    trainer.Trainer(folder := plan_evolution(experiment, 0, 10)).run(1)
    (stages := Stages(experiment)).follow(folder.log())
    assert set(given.values()) == {1, 2}
    assert {
        generation: int(stages.title_at(generation).split()[1]) for generation in given
    } == given
