//! What a visitor's request may cost, and the queue in which it waits for a thread.

use std::sync::Arc;
use std::time::Duration;

use rayon::ThreadPoolBuilder;
use thread_priority::{ThreadPriority, ThreadPriorityValue, set_current_thread_priority};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::timeout;

use crate::failure::Failure;

/// Even on one core, one dear request must not stop all others.
pub(crate) const MIN_RUNNING: usize = 2;
/// A class that presses Enter at once.
pub(crate) const MAX_WAITING: usize = 64;
/// For the wait, and again for the work. The dearest request takes a few seconds.
pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(15);
/// Words of one query that the model lacks. Each is a pass of BERT, and an analogy has three.
pub(crate) const MAX_ESTIMATES: usize = 4;
/// How far into a word's sentences the pages go. To skip a line costs as much as to read it.
pub(crate) const MAX_LINES: usize = 1000;
/// Rows of a queue's sheet, which stays in memory until it is read.
pub(crate) const MAX_CARDS: usize = 1000;

/// Out of 99. On Linux it is nice 10: a tenth of a busy core, which still gets things done.
const PRIORITY: u8 = 21;

/// Runs `work` at low priority, in a rayon pool of one thread that ends with it. In a shared pool,
/// a thread that holds a lock could take up another request that needs the same lock.
pub(crate) fn spawn(work: impl FnOnce() + Send + 'static) -> Result<(), Failure> {
    let lower_priority = |_| {
        // Where the system refuses, the other limits still hold.
        if let Ok(value) = ThreadPriorityValue::try_from(PRIORITY) {
            let _ = set_current_thread_priority(ThreadPriority::Crossplatform(value));
        }
    };
    let pool = ThreadPoolBuilder::new()
        .num_threads(1)
        .thread_name(|_| "visitor".into())
        .start_handler(lower_priority)
        // Without a handler, a panic would end the server.
        .panic_handler(drop)
        .build();
    pool.map_err(|_| Failure::Busy)?.spawn(work);
    Ok(())
}

/// First come, first served.
pub(crate) struct Queue {
    running: Arc<Semaphore>,
    waiting: Semaphore,
    time_limit: Duration,
}

impl Queue {
    pub fn new(running: usize, waiting: usize, time_limit: Duration) -> Self {
        Self {
            running: Arc::new(Semaphore::new(running)),
            waiting: Semaphore::new(waiting),
            time_limit,
        }
    }

    /// Work whose future is dropped while it waits never begins.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let place = self.waiting.try_acquire().map_err(|_| Failure::Busy)?;
        let turn = timeout(self.time_limit, self.running.clone().acquire_owned()).await;
        let turn = turn.ok().and_then(Result::ok).ok_or(Failure::Busy)?;
        drop(place);
        let (sender, receiver) = oneshot::channel();
        spawn(move || {
            let _ = sender.send(work());
            // Only now, since work goes on for a step after it has been given up.
            drop(turn);
        })?;
        let answer = timeout(self.time_limit, receiver).await;
        answer
            .map_err(|_| Failure::TooSlow)?
            .map_err(|_| Failure::Internal)
    }
}

#[cfg(test)]
mod tests {
    use std::assert_matches;
    use std::future::poll_fn;
    use std::pin::Pin;
    use std::sync::mpsc;
    use std::task::Poll;

    use super::*;

    const FOR_EVER: Duration = Duration::from_secs(3600);

    async fn is_pending(future: &mut Pin<Box<impl Future>>) -> bool {
        poll_fn(|context| Poll::Ready(future.as_mut().poll(context).is_pending())).await
    }

    #[tokio::test]
    async fn a_full_queue_refuses_and_one_who_leaves_makes_room() {
        let queue = Queue::new(1, 1, FOR_EVER);
        let (release, held) = mpsc::channel::<()>();
        let mut running = Box::pin(queue.run(move || held.recv()));
        let mut leaving = Box::pin(queue.run(|| ()));
        assert!(is_pending(&mut running).await && is_pending(&mut leaving).await);
        assert_matches!(queue.run(|| ()).await, Err(Failure::Busy));

        drop(leaving);
        drop(running);
        let mut next = Box::pin(queue.run(|| 7));
        assert!(is_pending(&mut next).await);
        assert_eq!(queue.waiting.available_permits(), 0, "the thread is taken");
        drop(release);
        assert_eq!(next.await.unwrap(), 7);
    }

    #[tokio::test]
    async fn neither_work_nor_a_wait_outlasts_the_limit() {
        let queue = Queue::new(1, 1, Duration::from_millis(1));
        let (_release, held) = mpsc::channel::<()>();
        let endless = queue.run(move || held.recv()).await;
        assert_matches!(endless, Err(Failure::TooSlow));
        assert_matches!(queue.run(|| ()).await, Err(Failure::Busy));
    }

    #[tokio::test]
    async fn a_panic_fails_only_its_request() {
        let queue = Queue::new(1, 1, FOR_EVER);
        let failed = queue.run(|| panic!("a bug")).await;
        assert_matches!(failed, Err(Failure::Internal));
        assert_eq!(queue.run(rayon::current_num_threads).await.unwrap(), 1);
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn work_runs_at_nice_10() {
        const NICE_FIELD: usize = 18;
        let stat = || std::fs::read_to_string("/proc/thread-self/stat").unwrap();
        let stat = Queue::new(1, 1, FOR_EVER).run(stat).await.unwrap();
        let nice: i32 = stat.split(' ').nth(NICE_FIELD).unwrap().parse().unwrap();
        assert!(nice >= 10, "{nice}");
    }
}
