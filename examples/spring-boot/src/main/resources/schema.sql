create table orders (id char(36) primary key, item varchar(80), state varchar(2000));
create table shipments (order_id char(36) primary key);
