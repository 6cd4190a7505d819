//! What the rows hold.

use std::assert_matches;

use ciyi_base::{Error, Job, Stage, Steps};
use ciyi_bert::{EmbedError, Passage, Precision};

use crate::reference::States;
use crate::{Fixture, assert_close, bytes, embed, text};

#[test]
fn f32_matches_the_reference() {
    let fixture = Fixture::new();
    let encoder = fixture.open(Precision::F32).unwrap();
    for (len, span) in [
        (1, 0..1),
        (7, 2..4),
        (14, 13..14),
        (35, 0..35),
        (62, 20..41),
    ] {
        let text = &text(len);
        let states = States::new(&fixture, text);
        assert_close(
            &embed(&encoder, text, bytes(&span)),
            &states.mean(2..6, &span),
            1e-4,
        );
        for layers in [0..1, 0..6, 1..2, 3..5] {
            let passage = Passage {
                text,
                spans: vec![bytes(&span)],
            };
            let row = encoder.embed_layers(&[passage], layers.clone(), &Stage::default());
            assert_close(&row.unwrap(), &states.mean(layers, &span), 1e-4);
        }
    }
    for layers in [2..2, 5..7] {
        assert!(
            encoder
                .embed_layers(&[], layers, &Stage::default())
                .is_err()
        );
    }
}

#[test]
fn a_shallow_model_gives_every_state_it_has() {
    let fixture = Fixture::new();
    fixture.configure("num_hidden_layers", 2);
    let encoder = fixture.open(Precision::F32).unwrap();
    assert_eq!(encoder.dim(), 3 * encoder.hidden_size());
    let expected = States::new(&fixture, &text(5)).mean(0..3, &(1..2));
    assert_close(&embed(&encoder, &text(5), 3..6), &expected, 1e-4);
}

#[test]
fn int8_is_close_to_f32() {
    let fixture = Fixture::new();
    let encoders = [Precision::Int8, Precision::F32].map(|p| fixture.open(p).unwrap());
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    for len in [9, 30, 62] {
        let [a, b] = encoders
            .each_ref()
            .map(|encoder| embed(encoder, &text(len), 0..3));
        assert!(dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt() > 0.999);
    }
}

#[test]
fn short_texts_are_not_rounded_to_int8() {
    let fixture = Fixture::new();
    let [int8, f32] = [Precision::Int8, Precision::F32].map(|p| fixture.open(p).unwrap());
    for text in [1, 2, 8].map(text) {
        assert_eq!(embed(&int8, &text, 0..3), embed(&f32, &text, 0..3));
    }
}

#[test]
fn a_row_does_not_depend_on_its_batch() {
    let fixture = Fixture::new();
    let lengths = [1, 9, 30, 9, 300, 2, 62, 63, 17, 300];
    let texts = lengths.map(text);
    let passages: Vec<_> = (texts.iter().zip(lengths).enumerate())
        .map(|(i, (text, len))| {
            let spans = [len - 1..len, 0..len, len / 2..len / 2 + 1];
            let spans = spans.iter().take((i + 1) % 4).map(bytes).collect();
            Passage { text, spans }
        })
        .collect();
    for precision in [Precision::Int8, Precision::F32] {
        let encoder = fixture.open(precision).unwrap();
        let spans = passages
            .iter()
            .flat_map(|p| p.spans.iter().map(|span| (p.text, span.clone())));
        let alone: Vec<_> = spans
            .flat_map(|(text, span)| embed(&encoder, text, span))
            .collect();
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            let together = pool.install(|| encoder.embed(&passages, &Stage::default()));
            assert!(together.unwrap() == alone, "{precision}, {threads} threads");
        }
    }
}

#[test]
fn a_long_text_is_windowed() {
    let encoder = Fixture::new().open(Precision::F32).unwrap();
    let long = text(200);
    for (span, start) in [(0..2, 0), (91..93, 62), (198..200, 138)] {
        let window = &long[bytes(&(start..start + 62))];
        let expected = embed(
            &encoder,
            window,
            bytes(&(span.start - start..span.end - start)),
        );
        assert_eq!(embed(&encoder, &long, bytes(&span)), expected);
    }

    let [a, b] = [10..60, 60..110].map(|half| embed(&encoder, &long, bytes(&half)));
    let mean: Vec<_> = a.iter().zip(b).map(|(a, b)| a.midpoint(b)).collect();
    assert_close(&embed(&encoder, &long, bytes(&(10..110))), &mean, 1e-5);
}

#[test]
fn capitals_and_curly_quotes_are_known() {
    let encoder = Fixture::new().open(Precision::Int8).unwrap();
    let plain = embed(&encoder, "\"天\"ab'", 1..4);
    assert_eq!(embed(&encoder, "“天”AB’", 3..6), plain);
    assert_ne!(embed(&encoder, "「天」ab'", 3..6), plain);
    assert_eq!(
        embed(&encoder, "“天”", 6..9),
        embed(&encoder, "\"天\"", 4..5)
    );
}

#[test]
fn a_span_without_tokens_names_its_passage() {
    let encoder = Fixture::new().open(Precision::Int8).unwrap();
    for (text, span) in [
        ("天 地", 3..4),
        ("天", 1..1),
        ("天", 3..9),
        ("", 0..0),
        ("\u{200b}", 0..3),
    ] {
        let good = Passage {
            text: "地",
            spans: vec![0..3],
        };
        let bad = Passage {
            text,
            spans: vec![span],
        };
        let error = encoder.embed(&[good, bad.clone(), bad], &Stage::default());
        assert_matches!(
            error,
            Err(EmbedError::EmptySpan {
                passage: 1,
                span: 0
            })
        );
    }
    assert!(encoder.has_tokens(" 龘") && !encoder.has_tokens(" \u{200b}\n"));
    assert!(encoder.embed(&[], &Stage::default()).unwrap().is_empty());
}

#[test]
fn a_cancelled_job_stops() {
    let encoder = Fixture::new().open(Precision::Int8).unwrap();
    let job = Job::default();
    let stage = job.stage("", Steps::Unknown);
    job.cancel();
    let error = encoder.embed(
        &[Passage {
            text: "天",
            spans: vec![0..3],
        }],
        &stage,
    );
    assert_matches!(error.map_err(Error::from), Err(Error::Cancelled));
}
