# docker build -t ciyi .
# docker run -p 8720:8720 -v ciyi:/data ciyi serve --host 0.0.0.0 --port 8720
FROM rust:1.100-bookworm AS build
WORKDIR /src
COPY Cargo.toml Cargo.lock ./
COPY crates crates
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --home-dir /data ciyi
COPY --from=build /src/target/release/ciyi /usr/local/bin/
USER ciyi
WORKDIR /data
ENV CIYI_WORKSPACE=/data/workspace
VOLUME /data
EXPOSE 8720
ENTRYPOINT ["ciyi"]
CMD ["info"]
